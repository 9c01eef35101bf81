"""Work that outlives a request, and waiting out an outage."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from typing import TypeVar

from bot.errors import Refusal
from storage.errors import StoreAway, StoreError

T = TypeVar("T")

log = logging.getLogger(__name__)


class Background:
    def __init__(self) -> None:
        self._tasks: dict[Hashable, asyncio.Task[None]] = {}

    def start(self, key: Hashable, work: Callable[[], Awaitable[object]]) -> None:
        """Run some work, unless that key's is running. It is begun again if Redis goes away."""
        if key not in self._tasks:
            self._tasks[key] = asyncio.create_task(self._run(key, work))

    async def close(self) -> None:
        tasks = list(self._tasks.values())
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)

    async def _run(self, key: Hashable, work: Callable[[], Awaitable[object]]) -> None:
        try:
            await patiently(work)
        except (Refusal, StoreError) as reason:
            log.warning("%s stopped: %s", key, reason)
        except Exception:
            log.exception("%s failed", key)
        finally:
            del self._tasks[key]


async def patiently(work: Callable[[], Awaitable[T]]) -> T:
    """Try work that is safe to repeat until Redis is there for it."""
    pause = 0.05
    while True:
        try:
            return await work()
        except StoreAway as reason:
            if pause == 0.05:
                log.warning("Waiting. %s", reason)
        await asyncio.sleep(pause)
        pause = min(2 * pause, 2)
