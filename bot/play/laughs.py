"""Laughs, and the board of the lines that got the most."""

from dataclasses import replace
from itertools import islice

import msgspec

from bot.context import Context, WorkspaceContext
from bot.contract.channel import Place
from bot.contract.reply import Delivery, Quote, Reply
from bot.errors import Refusal
from bot.play import cards, records
from bot.privacy.audience import Audience
from bot.speaking.filters import LineFilter
from bot.speaking.screening import screen
from bot.speaking.speakers import Target
from bot.wording import shortened
from storage.scopes import NAMED
from storage.tables.play import PostRecord

BOARD_LINES = 5
MOST_CHECKED = 100  # lines, which bounds the work for a board
MOST_FETCHED = 10  # posts, since each is a call to the platform
QUOTE_CHARS = 500


async def laugh(context: Context, made_at: str) -> Reply:
    workspace, member = context.workspace, context.asker.id
    if await context.asker_has_left():
        raise Refusal("You have left, so I count no laughs of yours. See /imitate-me join.")

    def with_laugh(record: PostRecord) -> PostRecord | None:
        if record.at != int(made_at):
            raise Refusal("That line has just been replaced by another.")
        if member in record.laughs:
            raise Refusal("I have counted your laugh at that line already.")
        laughs = (*record.laughs, member)
        return msgspec.structs.replace(record, laughs=laughs) if record.is_line else None

    card = context.card
    if card is None or not (record := await records.update(workspace, context.post, with_laugh)):
        raise Refusal("I no longer count laughs for that line.")
    counted = cards.laugh_button(record)
    buttons = tuple(counted if button.id == counted.id else button for button in card.buttons)
    return replace(card, buttons=buttons, delivery=Delivery.REPLACE)


async def board(
    context: WorkspaceContext, place: Place, since: int, heading: str, label: str, asker: str = ""
) -> Reply:
    """The best lines since a time. Each is checked, and read from its post, as it is shown."""
    audience = await context.audience_in(place.channel)
    known = await context.workspace.posts.all()
    ranked = (
        post
        for post in records.by_laughs(known)
        if known[post].at >= since and known[post].channel in audience.heard
    )
    quotes: list[Quote] = []
    fetched = 0
    for post in islice(ranked, MOST_CHECKED):
        if len(quotes) == BOARD_LINES or fetched == MOST_FETCHED:
            break
        if await _still_stands(audience, known[post]):
            fetched += 1
            if quote := await _quote(context, audience, post, known[post]):
                quotes.append(quote)
    if not quotes:
        raise Refusal(
            f"I have no line with a laugh to show here yet. Press {cards.LAUGH} under a good one."
        )
    shown = [known[quote.post] for quote in quotes]
    record = PostRecord(
        place.channel,
        place.thread,
        context.platform.now(),
        asker,
        authors=cards.union([*line.members, *line.authors] for line in shown),
        named=cards.union(line.named for line in shown),
        sources=cards.union(line.sources for line in shown),
        is_line=False,
    )
    reply = Reply(
        "These imitations got the most laughs.",
        heading=heading,
        quotes=tuple(quotes),
        label=label,
        buttons=(cards.remove_button(record),),
    )
    return cards.recorded(context, reply, record)


async def _still_stands(audience: Audience, record: PostRecord) -> bool:
    """Whether its members may still be imitated, and its sources are held as they were."""
    sources = await audience.workspace.ledger.find(record.sources)
    if len(sources) < len(record.sources) or any(entry.version > record.at for entry in sources):
        return False
    members = {*record.members, *(entry.author for entry in sources if entry.channel != NAMED)}
    return members == (await audience.speakers(members)).keys()


async def _quote(
    context: WorkspaceContext, audience: Audience, post: str, record: PostRecord
) -> Quote | None:
    place = context.place_of(record.channel, record.thread)
    card = await context.platform.fetch_card(place, post)
    if card is None:
        await context.workspace.posts.remove(post)
        return None
    line_filter = await LineFilter.load(audience, Target(record.members, record.voices))
    turns = card.text.split("\n")
    # Each turn of a duet starts with its speaker's name, which is no part of the line.
    lines = [turn.partition(": ")[2] for turn in turns] if len(turns) > 1 else turns
    for line, is_safe in zip(lines, await screen(lines, line_filter), strict=True):
        if not is_safe or await line_filter.finish(line) is None:
            return None
    label = f"{cards.LAUGH} {len(record.laughs)} · {card.heading}"
    return Quote(shortened(card.text, QUOTE_CHARS), label, place, post)
