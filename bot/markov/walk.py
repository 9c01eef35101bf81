"""One walk along a voice, from a real opener to a real ending."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from bot.markov.novelty import MIN_WORDS, longest_run
from bot.markov.voice import Step, Voice, Words
from storage.counts import EDGE, read_opener

MAX_WORDS = 300
# As shares of the length aimed for:
PATIENCE = 0.4  # how long a walk follows one message before it looks for a way out
EARLY = 0.6  # before this it avoids an ending


class Gait(NamedTuple):
    """How a walk leaves a message that it has followed for long enough."""

    order_2: float = 0.0  # the chance, at each step, that it may drop to order 2 to do so
    order_1: float = 0.0
    restless: bool = False  # whether it leaves before then too
    runs_on: bool = False  # whether it may start another sentence where one ends too soon


class Length(NamedTuple):
    aim: int
    most: int

    def plus(self, words: int) -> "Length":
        return Length(self.aim + words, self.most + words)


class Path(NamedTuple):
    words: list[str]
    speakers: list[int]  # whose each step was


class Walker:
    """Walks at order 3, or with `order` as the textbook chain, which never backs off."""

    def __init__(self, voice: Voice, random: Random, order: int | None = None) -> None:
        self._voice, self._random, self._order = voice, random, order

    def opener(self, any_length: bool = False) -> tuple[int, list[str], int]:
        """A real message's length, first words and speaker. It prefers one as long as a reply."""
        speakers, random = len(self._voice.speakers), self._random.random
        for _ in range(1 if any_length else 20):
            openers = self._voice.openers(speaker := int(random() * speakers))
            length, words = read_opener(openers[int(random() * len(openers))])
            if length >= MIN_WORDS:
                break
        return length, words, speaker

    def walk(self, anchor: Sequence[str], length: Length, gait: Gait) -> Path | None:
        """Through the anchor's words, if any. None if it grew too long or is plainly a copy."""
        return self._around(anchor, length, gait) if anchor else self._from_opener(length, gait)

    def _from_opener(self, length: Length, gait: Gait) -> Path | None:
        _, words, speaker = self.opener(any_length=bool(self._order) or gait.runs_on)
        # Three real words stand for the first steps, which have the most choices to look up.
        del words[1 if self._order or gait.restless else 3 :]
        path = Path([EDGE, *words], [speaker] * len(words))
        if not self._extend(path, length.plus(1), gait, backward=False):
            return None
        return Path(path.words[1:], path.speakers)

    def _around(self, anchor: Sequence[str], length: Length, gait: Gait) -> Path | None:
        """On to an ending, then back to an opener."""
        path = Path(list(anchor), [])
        ahead = Length(self._random.randint(0, length.aim), length.most)
        for part, backward in ((ahead, False), (length, True)):
            if not self._extend(path, part, gait, backward):
                return None
            path.words.reverse()
        return path

    def _extend(self, path: Path, length: Length, gait: Gait, backward: bool) -> bool:
        words, random, steps_after = path.words, self._random.random, self._voice.steps
        order, (aim, most) = self._order or 3, length
        patience = 0 if gait.restless else aim * PATIENCE - 3
        limit = longest_run(most) - 2
        source, run = "", len(words) - 2  # the message being followed, and for how many steps
        while len(words) <= most:
            context = tuple(words[-order:])
            steps = steps_after(context, backward) or steps_after(context[-1:], backward)
            if not steps:
                return False
            step = steps[int(random() * len(steps))]
            if not self._order:
                early = step.word == EDGE and len(words) < (aim if gait.runs_on else aim * EARLY)
                source = source or step.source
                if early or (step.source == source and step.word != EDGE and run >= patience):
                    step = self._turn(context, step, gait, backward)
                    if early and step.word == EDGE and gait.runs_on and not backward:
                        return self._run_on(path, length, gait)
                elif len(words) >= aim and len(steps) > 1:
                    step = next((other for other in steps if other.word == EDGE), step)
                source, run = step.source, run + 1 if step.source == source else 1
                if run > limit:
                    return False
            if step.word == EDGE:
                return True
            words.append(step.word)
            path.speakers.append(step.speaker)
        return False

    def _turn(self, context: Words, step: Step, gait: Gait, backward: bool) -> Step:
        """Another step than this one, at the highest order that has one."""
        random = self._random.random
        chance = random()
        lowest = 1 if chance < gait.order_1 else 2 if chance < gait.order_2 else 3
        for order in range(3, lowest - 1, -1):
            steps = self._voice.steps(context[-order:], backward)
            for _ in range(3 if len(steps) > 1 else 0):
                other = steps[int(random() * len(steps))]
                if other.word != step.word:
                    return other
        return step

    def _run_on(self, path: Path, length: Length, gait: Gait) -> bool:
        more = self._from_opener(length.plus(-len(path.words)), gait)
        if more:
            path.words.extend(more.words)
            path.speakers.extend(more.speakers)
        return more is not None
