"""A voice: the counts that a request may hear, summed and damped into choices."""

from collections.abc import Sequence
from itertools import groupby, islice

import msgspec

from storage.counts import EDGE, Counts, fold

# However often a phrase was used, it weighs no more than this, so that a template filled in
# hundreds of times does not drown everything else.
MAX_WEIGHT = 12


class Step(msgspec.Struct, gc=False):
    word: str
    source: str  # the message that it was seen in
    speaker: int


Words = tuple[str, ...]


class Voice:
    """The speakers of a blend weigh the same wherever each has something to say.

    Unless `raw`, a message that was repeated counts once. A choice is listed once for each unit
    of its weight, so a draw is one index.
    """

    def __init__(self, speakers: Sequence[Counts], raw: bool = False) -> None:
        self.speakers = speakers
        self._raw = raw
        self._openers: dict[int, list[bytes]] = {}
        self._steps: tuple[dict[Words, list[Step]], ...] = ({}, {})
        self._sources: dict[Words, set[str]] = {}

    def openers(self, speaker: int) -> list[bytes]:
        if speaker not in self._openers:
            lines = self.speakers[speaker].openers()
            self._openers[speaker] = lines if self._raw else list(dict.fromkeys(lines))
        return self._openers[speaker]

    def steps(self, context: Words, backward: bool = False) -> list[Step]:
        """What can come after one to three words. Backward, the words are in reverse too."""
        steps = self._steps[backward].get(context)
        if steps is None:
            steps = self._choices(0, context, backward)
            if others := range(1, len(self.speakers)):
                steps = _evened([steps, *(self._choices(s, context, backward) for s in others)])
            self._steps[backward][context] = steps
        return steps

    def sources(self, four_words: Words) -> set[str]:
        if four_words not in self._sources:
            found = (speaker.sources(*four_words) for speaker in self.speakers)
            self._sources[four_words] = set().union(*found)
        return self._sources[four_words]

    def spellings(self, words: Sequence[str]) -> list[Words]:
        """Each way in which these words were written in a row, whatever the case or punctuation."""
        found: list[Words] = [(t,) for s in self.speakers for t in s.spellings(words[0])]
        for key in map(fold, words[1:]):
            found = [
                (*start, word)
                for start in dict.fromkeys(found)
                for word in dict.fromkeys(step.word for step in self.steps(start[-3:]))
                if word != EDGE and fold(word) == key
            ]
        return found

    def _choices(self, speaker: int, context: Words, backward: bool) -> list[Step]:
        if backward:
            uses = self._uses(speaker, context[:-3:-1])
            fitting = uses if len(context) < 3 else [use for use in uses if use[1] == context[0]]
            return [Step(use[0], use[-1], speaker) for use in fitting]
        return [Step(use[-2], use[-1], speaker) for use in self._uses(speaker, context)]

    def _uses(self, speaker: int, words: Words) -> list[list[str]]:
        """For each use: the words before these, nearest first, then the next and the source."""
        lines = self.speakers[speaker].uses(*words)
        return [
            line.split(" ") for line in (lines if self._raw or len(lines) < 2 else _damped(lines))
        ]


def _damped(lines: list[str]) -> list[str]:
    distinct = list(dict.fromkeys(lines))
    if len(distinct) <= MAX_WEIGHT:
        return distinct
    phrases = groupby(sorted(distinct), key=lambda line: line.rpartition(" ")[0])
    return [line for _, same in phrases for line in islice(same, MAX_WEIGHT)]


def _evened(each: list[list[Step]]) -> list[Step]:
    most = max(map(len, each))
    return [step for steps in each if steps for step in steps * round(most / len(steps))]
