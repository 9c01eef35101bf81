"""A loopback TCP proxy that makes a server far away, or its network unreliable."""

import asyncio
from contextlib import suppress

HOST = "127.0.0.1"
CHUNK = 1 << 18


class Proxy:
    """`async with Proxy(port, delay=0.001) as proxy`: `delay` seconds are added to a round trip."""

    def __init__(self, port, delay=0):
        self.cuts = 0
        self._target, self._delay = port, delay
        self._links, self._doomed = set(), set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._link, HOST, 0, limit=CHUNK)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"redis://{HOST}:{self.port}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        links = list(self._links)
        for link in links:
            link.cancel()
        await asyncio.gather(*links)

    def cut(self):
        """Break each connection that is now open, halfway through the next thing it is sent."""
        self._doomed |= self._links

    async def _link(self, requests, client):
        link = asyncio.current_task()
        self._links.add(link)
        with suppress(OSError, asyncio.CancelledError):
            replies, server = await asyncio.open_connection(HOST, self._target, limit=CHUNK)
            sending = asyncio.create_task(self._pass_requests(requests, server))
            try:
                await self._pass_replies(replies, client)
            finally:
                sending.cancel()
                server.close()
        client.close()
        self._links.discard(link)
        self._doomed.discard(link)

    async def _pass_requests(self, requests, server):
        """Delayed by timers, since a sleep would also hold up whatever is sent meanwhile."""
        later = asyncio.get_running_loop().call_later

        def send(data):
            if not server.is_closing():
                server.write(data)

        with suppress(OSError):
            while data := await requests.read(CHUNK):
                later(self._delay, send, data)
        later(self._delay, server.close)

    async def _pass_replies(self, replies, client):
        while data := await replies.read(CHUNK):
            if asyncio.current_task() in self._doomed:
                client.write(data[: len(data) // 2])
                self.cuts += 1
                return
            client.write(data)
            await client.drain()
