"""Answering messages: mentions, replies to an imitation, and Reply as..."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace

from bot.context import Context, WorkspaceContext
from bot.contract.message import Message
from bot.contract.platform import Request
from bot.contract.reply import Delivery, Reply
from bot.errors import Refusal
from bot.markov.options import LineOptions
from bot.play import cards
from bot.play.chiming import Chimes
from bot.play.distress import is_distressed
from bot.runtime import clock
from bot.speaking.imitation import make_line
from bot.speaking.speakers import Target
from storage.errors import StoreError

LATEST = 10 * clock.MINUTE  # Slack's last try at sending an event comes after about six

Respond = Callable[[Request, Callable[[Context], Awaitable[Reply]]], Awaitable[Reply]]

log = logging.getLogger(__name__)


async def answer(context: Context, text: str, target: Target, message_id: str) -> Reply:
    if is_distressed(text):
        raise Refusal("That message may be about something painful, so I will not joke about it.")
    audience = await context.audience()
    line = await make_line(audience, target, LineOptions(answering=text), context.random)
    return replace(await cards.asked_card(context, target, line), answers=message_id)


class Conversation:
    """Decides which messages get an answer, and posts each in the background."""

    def __init__(self, respond: Respond, chimes: Chimes) -> None:
        self._respond, self._chimes = respond, chimes
        self._tasks: set[asyncio.Task[None]] = set()

    def consider(self, context: WorkspaceContext, message: Message) -> None:
        if message.mentions_bot or message.replies_to:
            self._start(self._answer(context, message))
        elif not self._chimes.is_known_off(context.workspace.id, message.channel):
            self._start(self._chimes.consider(context, message))

    async def finished(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks)

    async def aclose(self) -> None:
        for task in self._tasks:
            task.cancel()
        await self.finished()

    async def _answer(self, context: WorkspaceContext, message: Message) -> None:
        workspace, platform = context.workspace, context.platform
        if platform.now() - message.at > LATEST or is_distressed(message.text):
            return
        target = await _voice_addressed(context, message)
        if target is None:
            return
        asker = (await platform.members(workspace.id, [message.author])).get(message.author)
        if asker is None or not await workspace.claim(f"answer {message.id}"):
            return
        place = context.place_of(message.channel, message.thread)
        reply = await self._respond(
            Request(platform, place, asker), lambda c: answer(c, message.text, target, message.id)
        )
        if reply.delivery is Delivery.PUBLIC:
            await context.publish(place, reply)
        elif message.mentions_bot:  # Someone who only writes in a thread may not be asking.
            await platform.whisper(place, asker.id, reply)

    def _start(self, work: Coroutine[None, None, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)

    def _ended(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        error = None if task.cancelled() else task.exception()
        if isinstance(error, Refusal | StoreError):
            log.warning("An answer was skipped. %s", error)
        elif error:
            log.error("An answer failed", exc_info=error)


async def _voice_addressed(context: WorkspaceContext, message: Message) -> Target | None:
    """The voice of the imitation that a message replies to, or the crowd for a mention."""
    record = await context.workspace.posts.get(message.replies_to) if message.replies_to else None
    if record and record.is_line:
        return Target(record.members, record.voices)
    return Target() if message.mentions_bot else None
