"""One walk along a voice, from a real opener to a real ending."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from bot.markov.novelty import MIN_WORDS, longest_run
from bot.markov.voice import Context, Step, Voice
from storage.counts import EDGE

MAX_WORDS = 300


class Gait(NamedTuple):
    """How a walk leaves a message that it has followed for long enough."""

    order: int  # the lowest that it may drop to
    wander: float = 0.0  # the chance that it leaves before then
    runs_on: bool = False  # whether it may start another sentence where one ends too soon


class Path(NamedTuple):
    words: list[str]
    speakers: list[int]  # whose each step was


class Walker:
    """Walks at order 3, or with `order` as the textbook chain of that order, which never backs off."""

    def __init__(self, voice: Voice, random: Random, order: int | None = None) -> None:
        self._voice, self._random, self._order = voice, random, order

    def opener(self) -> tuple[int, str]:
        """The length and first word of a real message; if it can be, one as long as a reply."""
        for _ in range(1 if self._order else 20):
            speaker = self._random.randrange(len(self._voice.speakers))
            length, word = self._random.choice(self._voice.openers(speaker)).split(" ")[:2]
            if int(length) >= MIN_WORDS:
                break
        return int(length), word

    def from_opener(self, word: str, aim: int, most: int, gait: Gait) -> Path | None:
        """A walk that aims for `aim` words, or None if it passed `most` or is plainly a copy."""
        path = Path([EDGE, EDGE, word], [])
        if not self._extend(path, aim + 2, most + 2, gait, backward=False):
            return None
        return Path(path.words[2:], path.speakers)

    def around(self, anchor: Sequence[str], aim: int, most: int, gait: Gait) -> Path | None:
        """Likewise from some words in the middle: on to an ending, then back to an opener."""
        path = Path(list(anchor), [])
        if not self._extend(path, self._random.randint(0, aim), most, gait, backward=False):
            return None
        path.words.reverse()
        if not self._extend(path, aim, most, gait, backward=True):
            return None
        path.words.reverse()
        return path

    def _extend(self, path: Path, aim: int, most: int, gait: Gait, backward: bool) -> bool:
        words, random, steps_after = path.words, self._random.random, self._voice.steps
        order = self._order or 3
        patience, limit = max(2, aim * 0.3), longest_run(most)
        source, run = "", 0
        while len(words) <= most:
            context = tuple(words[-order:])
            steps = steps_after(context, backward) or steps_after(context[-1:], backward)
            if not steps:
                return False
            step = steps[int(random() * len(steps))]
            if not self._order:
                early = step.word == EDGE and len(words) < aim * 0.75
                stuck = step.source == source and len(steps) == 1
                if early or (stuck and (run >= patience or random() < gait.wander)):
                    step = self._turn(context, step, gait, backward, early)
                    if step.word == EDGE and early and gait.runs_on and not backward:
                        return self._run_on(path, aim, most, gait)
                run = run + 1 if step.source == source else 1
                source = step.source
                if run > limit:
                    return False
            if step.word == EDGE:
                return True
            words.append(step.word)
            path.speakers.append(step.speaker)
        return False

    def _turn(self, context: Context, step: Step, gait: Gait, backward: bool, early: bool) -> Step:
        """Another step than this one, at the highest order that has any."""
        for order in range(3 if early else 2, gait.order - 1, -1):
            steps = self._voice.steps(context[-order:], backward)
            for _ in range(min(len(steps), 4) if len(steps) > 1 else 0):
                other = steps[int(self._random.random() * len(steps))]
                if other.word != step.word:
                    return other
        return step

    def _run_on(self, path: Path, aim: int, most: int, gait: Gait) -> bool:
        done = len(path.words)
        more = self.from_opener(self.opener()[1], aim - done, most - done, gait)
        if more:
            path.words.extend(more.words)
            path.speakers.extend(more.speakers)
        return more is not None
