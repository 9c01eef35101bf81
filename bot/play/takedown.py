"""Taking the bot's posts down, and forgetting the messages that one was made from."""

import logging
from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from bot.context import Context
from bot.contract.reply import Button, Delivery, Quote, Reply, button_id
from bot.errors import PlatformUnavailable, Refusal
from bot.play import records
from bot.speaking.names import MENTION
from bot.text.units import join
from bot.wording import counted, shortened
from storage.errors import StoreError
from storage.ledger import Removal

SOURCES_SHOWN = 10
SOURCE_CHARS = 200


log = logging.getLogger(__name__)


async def remove(context: Context, *concerned: str) -> Reply:
    """The Remove button. A member whose words the post had is shown where they came from."""
    member, record = context.asker.id, None
    with suppress(StoreError):  # The ids on the button are enough while Redis is away.
        record = await context.workspace.posts.get(context.post)
    if not (
        context.asker.admin
        or (record and record.concerns(member))
        or member in await context.from_button(concerned)
    ):
        raise Refusal(
            "Only a member who is imitated or named there, the one who asked or an admin can "
            "remove that."
        )
    if record and record.imitates(member):
        with suppress(Refusal, StoreError):
            return await _own_sources(context, record.sources)
    return Reply("", delivery=Delivery.REMOVE)


async def _own_sources(context: Context, ids: Sequence[str]) -> Reply:
    heard = (await context.audience()).heard
    own = [
        entry
        for entry in await context.workspace.ledger.find(ids)
        if entry.author == context.asker.id and entry.channel in heard
    ][:SOURCES_SHOWN]
    if not own:
        return Reply("", delivery=Delivery.REMOVE)
    names = await context.channel_names()
    quotes = tuple(
        Quote(
            shortened(MENTION.sub("@someone", join([entry.text])), SOURCE_CHARS),
            names[entry.channel],
            context.place_of(entry.channel, entry.thread),
            entry.id,
        )
        for entry in own
    )
    forget = button_id("forget-sources", *await context.for_button([entry.id for entry in own]))
    return Reply(
        f"I removed that post. It drew on {counted(len(own), 'message')} of yours, which I can "
        "forget for good. Only you see this.",
        quotes=quotes,
        buttons=(Button("Forget these", forget, danger=True),),
        delivery=Delivery.REMOVE,
    )


async def forget_sources(context: Context, *ids: str) -> Reply:
    ledger = context.workspace.ledger
    held = await ledger.find(await context.from_button(ids))
    forgotten = await ledger.unlearn(Removal(e.id) for e in held if e.author == context.asker.id)
    return Reply(f"I have forgotten {counted(forgotten, 'message')}.", delivery=Delivery.REPLACE)


async def offer(context: Context) -> tuple[Button, ...]:
    """A button for a member who is about to leave, if any post that I remember imitates them.

    Leaving takes their id out of the records, so the button has the list of posts.
    """
    posts = await records.imitating(context.workspace, context.asker.id)
    if not posts:
        return ()
    links = [f"{record.channel}/{record.thread}/{post}" for post, record in posts.items()]
    label = f"Take down {counted(len(links), 'post')} with my words"
    return (Button(label, button_id("take-down", *await context.for_button(links)), danger=True),)


async def take_down(context: Context, *links: str) -> Reply:
    """In the background, since the platforms let a bot delete only a few posts a second."""
    wanted = await context.from_button(links)
    context.background.start(f"taking down {links[0]}", partial(_delete, context, wanted))
    return Reply(
        f"I am taking down {counted(len(wanted), 'post')}. If one is still there in a few minutes, "
        "try again, or press its Remove button.",
        buttons=(Button("Try again", button_id("take-down", *links)),),
        delivery=Delivery.REPLACE,
    )


async def _delete(context: Context, links: Sequence[str]) -> None:
    for link in links:
        channel, thread, post = link.split("/", 2)
        try:
            await context.platform.delete(context.place_of(channel, thread), post)
        except PlatformUnavailable:
            raise
        except Refusal as reason:  # One channel that is shut must not spare the other posts.
            log.warning("A post in %s was not taken down. %s", channel, reason)
