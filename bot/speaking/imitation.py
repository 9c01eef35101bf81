"""From a request to finished lines: choose the speakers, walk their counts, and filter."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from itertools import chain, cycle, islice
from random import Random
from typing import NamedTuple

from bot.errors import Refusal
from bot.markov.compose import Composer
from bot.markov.draft import Draft
from bot.markov.options import LineOptions
from bot.markov.textbook import TextbookChain
from bot.markov.voice import Voice
from bot.privacy.audience import Audience
from bot.speaking.fetching import fetch_voice
from bot.speaking.filters import LineFilter
from bot.speaking.screening import screen
from bot.speaking.speakers import MIN_MESSAGES, Target, resolve_speakers
from bot.text.clean import clean
from bot.wording import listing
from storage.errors import StoreUnavailable
from storage.workspace import RECENT_REPLIES

_MOST_TURNED_DOWN = 300  # After this many drafts in a row have failed the filter, no more are made.
_SCREENED_AT_ONCE = 32  # Larger batches outgrow the processor's cache.


class Line(NamedTuple):
    text: str
    name: str  # This names the voice, or all the voices of a blend.
    authors: tuple[str, ...] = ()  # These are the ids of those whose words it has.
    sources: tuple[str, ...] = ()  # These are the ids of the messages that it drew on.
    named: tuple[str, ...] = ()  # These are the ids of the members whom it names.


async def make_line(
    audience: Audience, target: Target, options: LineOptions, random: Random
) -> Line:
    """One line, which is new to the workspace if it can be. Raises `Refusal` if there is none."""
    [line] = [line async for line in make_lines(audience, target, options, random, 1)]
    return line


async def make_lines(
    audience: Audience, target: Target, options: LineOptions, random: Random, count: int
) -> AsyncIterator[Line]:
    """Exactly `count` lines from one fetch. A voice that runs out of good ones repeats them."""
    workspace = audience.workspace
    speakers, line_filter, recent = await asyncio.gather(
        resolve_speakers(audience, target, random),
        LineFilter.load(audience, target, options.textbook),
        workspace.recent_replies(),
    )
    for speaker in speakers:
        speaker.check_size(1 if options.allow_copies else MIN_MESSAGES)
    name = listing(speaker.name for speaker in speakers)
    if options.about:
        await line_filter.check_topic(options.about)
    voice = await fetch_voice(workspace.chains, workspace.id, speakers, options.about, random)

    # A seeded run must not depend on what was said before it, or on what another said meanwhile.
    drafts = _drafts(
        voice, options, line_filter, set() if target.repeatable else recent, random, count
    )
    said: list[tuple[Draft, Line]] = []
    turned_down = 0
    async for draft, is_safe in _screened(drafts, line_filter, min(count, _SCREENED_AT_ONCE)):
        if is_safe and (line := await _finish(draft, name, options, line_filter)):
            said.append((draft, line))
            turned_down = 0
            yield line
        else:
            turned_down += 1
        if len(said) == count or turned_down == _MOST_TURNED_DOWN:
            break
    if not said:
        raise Refusal(_why_silent(voice, name, options, filtered=turned_down > 0))
    for _, line in islice(cycle(said), count - len(said)):
        yield line
    if not target.repeatable:
        digests = [digest for draft, _ in said[-RECENT_REPLIES:] for digest in draft.digests()]
        with suppress(StoreUnavailable):  # A Redis that is full can still be read.
            await workspace.remember_replies(digests)


def _drafts(
    voice: Voice,
    options: LineOptions,
    line_filter: LineFilter,
    recent: set[int],
    random: Random,
    count: int,
) -> Iterator[Draft]:
    walks = TextbookChain(voice, options, random).drafts()
    if options.order:
        return walks
    splices = Composer(voice, options, line_filter.without_address, random).drafts(recent, count)
    return chain(splices, walks) if options.allow_copies else splices


async def _screened(
    drafts: Iterator[Draft], line_filter: LineFilter, at_once: int
) -> AsyncIterator[tuple[Draft, bool]]:
    while batch := list(islice(drafts, at_once)):
        passes = await screen([draft.text for draft in batch], line_filter)
        for pair in zip(batch, passes, strict=True):
            yield pair


async def _finish(
    draft: Draft, name: str, options: LineOptions, line_filter: LineFilter
) -> Line | None:
    finished = await line_filter.finish(draft.text)
    if not finished or len(finished.text) > options.room:
        return None
    text = f"{finished.text} {options.suffix.strip()}".rstrip()
    if options.suffix and line_filter.is_blocked(text):
        return None
    authors = dict.fromkeys(sentence.author for sentence in draft.sentences)
    sources = [sentence.message_id for sentence in draft.sentences]
    return Line(text, name, tuple(authors), tuple(sources), finished.named)


def _why_silent(voice: Voice, name: str, options: LineOptions, filtered: bool) -> str:
    words = clean(options.about).split()
    if options.about and not (words and voice.sources(*words[:4])):
        return f"I have not heard {name} use that word here. Try another."
    if filtered and not options.order:
        topic = " with that word. Try another" if options.about else ". Try again later"
        return f"The filter stopped every line that I found for {name}{topic}."
    if options.about:
        return f"I found no good line for {name} with that word. Try another."
    if options.order or options.max_chars < LineOptions.max_chars:
        hint = "without a fixed order" if options.order else "with room for a longer line"
        return f"I found nothing new for {name} to say that fits. Try again {hint}."
    return f"I have no good line for {name} yet. Try again once they have said more."
