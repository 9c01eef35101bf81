import asyncio
import itertools
from contextlib import asynccontextmanager, suppress

import pytest

from adapters.slack.platform import Slack
from adapters.slack.tokens import identify
from adapters.slack.web import open_web
from tests.fakes.slack import FakeSlack


@pytest.fixture
async def fake(monkeypatch):
    # The SDK sends even loopback calls through a proxy.
    for name in ("HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy"):
        monkeypatch.delenv(name, raising=False)
    async with FakeSlack() as fake:
        yield fake
    assert fake.violations == []


@pytest.fixture
async def slack(fake):
    """The adapter's `Platform`, with no bot and no socket."""
    async with open_web(fake.env["SLACK_BOT_TOKEN"], fake.env["SLACK_API_URL"]) as web:
        yield Slack(web, await identify(web))


@pytest.fixture
def serving(fake):
    @asynccontextmanager
    async def serving(bot, sockets=1):
        task = asyncio.create_task(fake.serve(bot))
        try:
            await fake.connected(sockets)
            yield task
        finally:
            if task.cancel():
                with suppress(asyncio.CancelledError):
                    await task

    return serving


@pytest.fixture
async def office(fake, bot, serving):
    """A served workspace in which #general is opted in."""
    office = Office(fake)
    async with serving(bot):
        await fake.command(office.general, office.admin, "/imitate-admin train on")
        yield office


class Office:
    def __init__(self, fake):
        self._fake = fake
        self.general = fake.add_channel("general")
        self.admin = fake.add_member("Ada", admin=True)
        self.ann = fake.add_member("Ann")

    async def say(self, text, **fields):
        return await self._fake.say(self.general, self.ann, text, **fields)

    async def chatter(self):
        """Enough of Ann's words to imitate her."""
        parts = itertools.product(
            ["I think", "Maybe", "Honestly", "They say"],
            ["the old printer", "the new kettle", "the blue door"],
            ["is on the way to", "is not in", "is stuck in"],
        )
        for n, words in enumerate(parts):
            await self.say(f"{' '.join(words)} the {['attic', 'garden', 'lift'][n // 2 % 3]} again")
        await self._fake.settled()

    async def held(self, channel=None):
        """What Ann's export holds, once every event is acknowledged."""
        await self._fake.settled()
        post = await self._fake.command(channel or self.general, self.ann, "/imitate-me export")
        return (post.file or b"").decode()
