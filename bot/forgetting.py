"""The ways to forget many messages at once."""

from collections.abc import AsyncIterator, Callable

from bot import clock
from bot.text.phrases import has_any
from bot.text.units import join
from storage.chains import Page
from storage.keys import EVERYTHING, NAMED, author_scope, channel_scope
from storage.ledger import Entry, Removal
from storage.workspace import Workspace

# Each function that erases returns how many messages went.


async def reset_author(workspace: Workspace, author: str) -> int:
    messages = await workspace.eraser.reset(author_scope(author))
    await workspace.names.remove(author)
    return messages


async def reset_channel(workspace: Workspace, channel: str) -> int:
    messages = await workspace.eraser.reset(channel_scope(channel))
    jobs = await workspace.jobs.all()
    await workspace.jobs.remove(*(id_ for id_, job in jobs.items() if job.channel == channel))
    return messages


async def reset_all(workspace: Workspace) -> int:
    """Opt-ins, opt-outs and settings stay."""
    messages = await workspace.eraser.reset(EVERYTHING)
    for table in (
        workspace.names,
        workspace.jobs,
        workspace.games,
        workspace.guesses,
        workspace.scores,
    ):
        await table.clear()
    return messages


async def drop_channel(workspace: Workspace, channel: str) -> int:
    await workspace.trained.remove(channel)
    await workspace.readings.remove(channel)
    schedules = await workspace.schedules.all()
    await workspace.schedules.remove(*(id_ for id_, s in schedules.items() if s.channel == channel))
    return await reset_channel(workspace, channel)


async def drop_thread(workspace: Workspace, channel: str, thread: str) -> int:
    await workspace.ledger.bury_thread(thread)
    scope = channel_scope(channel) if channel else EVERYTHING
    return await _unlearn(
        workspace, _entries(workspace, scope), lambda entry: entry.thread == thread
    )


async def drop_workspace(workspace: Workspace) -> int:
    """Only opt-outs and tombstones stay, in case the bot is invited back."""
    await workspace.trained.clear()
    messages = await reset_all(workspace)
    for table in (
        workspace.settings,
        workspace.told,
        workspace.blocked,
        workspace.readings,
        workspace.schedules,
    ):
        await table.clear()
    joined = await workspace.joined.all()
    await workspace.joined.remove(*(member for member, willing in joined.items() if willing))
    return messages


async def purge_phrase(workspace: Workspace, phrase: str) -> int:
    entries = _entries(workspace, EVERYTHING)
    return await _unlearn(workspace, entries, lambda e: has_any(join([e.text]), [phrase]))


async def purge_since(workspace: Workspace, start: int) -> int:
    entries = _entries(workspace, EVERYTHING, lambda page: page.newest >= start * 1000)
    return await _unlearn(workspace, entries, lambda e: e.channel != NAMED and e.at >= start)


async def keep_out_before(workspace: Workspace, moment: int) -> None:
    """When a rule is eased, no catch-up may learn what it kept out. Only a backfill does."""
    horizon = await workspace.settings.get("horizon") or 0
    await workspace.settings.put({"horizon": max(horizon, moment)})


async def set_retention(workspace: Workspace, days: int) -> int:
    """With 0, nothing expires."""
    if former := await workspace.settings.get("retention"):
        await keep_out_before(workspace, clock.now() - former * clock.DAY)
    await workspace.settings.put({"retention": days})
    return await expire(workspace)


async def expire(workspace: Workspace) -> int:
    """Forget members' messages that are older than the retention period."""
    days = await workspace.settings.get("retention")
    if not days:
        return 0
    limit = clock.now() - days * clock.DAY
    entries = _entries(
        workspace, EVERYTHING, lambda p: p.channel != NAMED and p.oldest < limit * 1000
    )
    return await _unlearn(workspace, entries, lambda entry: entry.at < limit, bury=False)


async def _entries(
    workspace: Workspace, scope: str, may_match: Callable[[Page], bool] = lambda page: True
) -> AsyncIterator[list[Entry]]:
    async for page in workspace.chains.scan(scope):
        if may_match(page):
            yield await workspace.ledger.entries(page)


async def _unlearn(
    workspace: Workspace,
    pages: AsyncIterator[list[Entry]],
    matches: Callable[[Entry], bool],
    bury: bool = True,
) -> int:
    messages = 0
    async for entries in pages:
        messages += await workspace.ledger.unlearn(
            (Removal(e.id) for e in entries if matches(e)), bury
        )
    return messages
