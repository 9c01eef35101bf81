"""Choosing a walk that is worth saying."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple
from zlib import crc32

from bot.markov.novelty import MIN_WORDS, has_loop, is_new
from bot.markov.voice import Context, Voice
from bot.markov.walk import MAX_WORDS, Gait, Path, Walker
from bot.text.balance import balance
from bot.text.units import join
from storage.counts import fold

LONGEST_AIM = 45
CHARS_A_WORD = 6


@dataclass(frozen=True)
class Wish:
    """What the asker wants of a line."""

    about: str = ""
    order: int | None = None
    max_chars: int = 1500
    suffix: str = ""
    allow_copies: bool = False

    @property
    def textbook(self) -> bool:
        """Whether lines must follow the stored counts, with nothing damped or turned down."""
        return self.allow_copies and self.order is not None


class Stage(NamedTuple):
    tries: int
    gait: Gait
    slack: float  # how far the length may be from the aim, as a factor
    picky: bool = True  # else unpaired marks are taken out, and a blend may be one-sided
    fresh: bool = True


# Each stage gives up some fluency for more choice. A large voice seldom leaves the first.
STAGES = (
    Stage(12, Gait(2), 1.5),
    Stage(24, Gait(2, 0.2), 2.5),
    Stage(36, Gait(1), 2),
    Stage(48, Gait(1, 0.2), 4),
    Stage(60, Gait(1, 0.3, runs_on=True), MAX_WORDS, picky=False),
    Stage(60, Gait(1, 0.5, runs_on=True), MAX_WORDS, picky=False, fresh=False),
)


def digest(line: str) -> int:
    """How a line is remembered without its words."""
    return crc32(fold(line))


def candidates(
    voice: Voice, wish: Wish, anchors: Sequence[Context], recent: Container[int], random: Random
) -> Iterator[str]:
    """Lines for one request, the more fluent first, with one of the anchors if there are any."""
    walker = Walker(voice, random, wish.order)
    longest = min(LONGEST_AIM, wish.max_chars // CHARS_A_WORD)
    for stage in STAGES:
        aim = max(MIN_WORDS, min(walker.opener()[0], longest))
        least, most = max(MIN_WORDS, aim / stage.slack), min(round(aim * stage.slack), MAX_WORDS)
        if wish.order:
            least, most = 1 if wish.textbook else MIN_WORDS, MAX_WORDS
        for _ in range(stage.tries):
            if anchors:
                path = walker.around(random.choice(anchors), aim, most, stage.gait)
            else:
                path = walker.from_opener(walker.opener()[1], aim, most, stage.gait)
            if path is None or len(path.words) < least:
                continue
            if wish.textbook:
                yield join(path.words)
            elif line := _worth_saying(path, voice, wish, stage):
                if not (stage.fresh and digest(line) in recent):
                    yield line


def _worth_saying(path: Path, voice: Voice, wish: Wish, stage: Stage) -> str | None:
    if has_loop(path.words) or (stage.picky and _is_one_sided(path, voice)):
        return None
    walked = join(path.words)
    line = balance(walked)
    if line != walked and (stage.picky or line.count(" ") != walked.count(" ")):
        return None
    return line if wish.allow_copies or is_new(path.words, voice) else None


def _is_one_sided(path: Path, voice: Voice) -> bool:
    speakers = len(voice.speakers)
    fair_share = len(path.speakers) / speakers
    return speakers > 1 and min(map(path.speakers.count, range(speakers))) < fair_share / 2
