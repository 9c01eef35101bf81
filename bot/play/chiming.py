"""Joining in unasked, in the channels where an admin has allowed it."""

from contextlib import suppress
from dataclasses import replace

from cachetools import TTLCache

from bot.context import WorkspaceContext
from bot.contract.message import Message
from bot.errors import Refusal
from bot.markov.options import LineOptions
from bot.play import cards, controls
from bot.play.distress import is_distressed
from bot.runtime import clock
from bot.runtime.admission import Lane
from bot.speaking.imitation import make_line
from bot.speaking.speakers import Target
from bot.text.bot_commands import is_bot_command

COOL_DOWN = 5 * clock.MINUTE
LATEST = clock.MINUTE  # after this, the talk has moved on
REFRESH_SECONDS = 10
MAX_CHARS = 200


class Chimes:
    """The settings are cached, so that a message costs no Redis call where chiming is off."""

    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._channels: TTLCache[str, set[str]] = TTLCache(100_000, REFRESH_SECONDS)
        self._trying: set[tuple[str, str]] = set()

    def is_known_off(self, workspace: str, channel: str) -> bool:
        channels = self._channels.get(workspace)
        return channels is not None and channel not in channels

    def settings_changed(self, workspace: str) -> None:
        self._channels.pop(workspace, None)

    async def consider(self, context: WorkspaceContext, message: Message) -> None:
        workspace = context.workspace
        if workspace.id not in self._channels:
            # The empty set keeps the messages that arrive meanwhile from asking as well.
            channels: set[str] = set()
            self._channels[workspace.id] = channels
            channels.update(await workspace.chimes.all())
        here = (workspace.id, message.channel)
        if self.is_known_off(*here) or here in self._trying or self._lane.is_busy:
            return
        self._trying.add(here)
        try:
            with suppress(Refusal):  # Nobody asked, so nobody is told why not.
                async with self._lane.turn():
                    await _chime(context, message)
        finally:
            self._trying.remove(here)


async def _chime(context: WorkspaceContext, message: Message) -> None:
    workspace, channel, now = context.workspace, message.channel, context.platform.now()
    if not await _is_wanted(context, message, now):
        return
    await controls.check_not_muted(context, channel)
    audience = await context.audience_in(channel)
    if not await audience.mentionable([message.author]):
        return  # Whoever has opted out of the bot does not want its answers either.
    options = LineOptions(answering=message.text, only_good=True, max_chars=MAX_CHARS)
    line = await make_line(audience, Target(), options, context.random)
    if await controls.take_turn(workspace.next_chime, channel, now, COOL_DOWN):
        place = context.place_of(channel, message.thread)
        record = cards.new_record(context, place, Target(), line)
        card = await cards.card(context, record, line, "Chiming in")
        await context.publish(place, replace(card, answers=message.id))


async def _is_wanted(context: WorkspaceContext, message: Message, now: int) -> bool:
    workspace = context.workspace
    return (
        now - message.at < LATEST
        and context.random.random() * 100 < (await workspace.chimes.get(message.channel) or 0)
        and (await workspace.next_chime.get(message.channel) or 0) <= now
        and not is_distressed(message.text)
        and not is_bot_command(message.text)
    )
