"""A voice: the counts that a request may hear, summed and damped into choices."""

from collections import Counter
from collections.abc import Sequence

import msgspec

from storage.counts import EDGE, Counts, fold

# However often a phrase was used, it weighs no more than this, so that a template filled in
# hundreds of times does not drown everything else.
MAX_WEIGHT = 12


class Step(msgspec.Struct, gc=False):
    word: str
    source: str  # the message that it was seen in
    speaker: int


Context = tuple[str, ...]


class Voice:
    """The speakers of a blend weigh the same wherever each has something to say.

    Unless `raw`, a message that was repeated counts once. A choice is listed once for each unit
    of its weight, so a draw is one index.
    """

    def __init__(self, speakers: Sequence[Counts], raw: bool = False) -> None:
        self.speakers = speakers
        self._raw = raw
        self._openers: dict[int, list[str]] = {}
        self._steps: tuple[dict[Context, list[Step]], ...] = ({}, {})
        self._uses: dict[tuple[int, Context], list[list[str]]] = {}
        self._sources: dict[Context, set[str]] = {}

    def openers(self, speaker: int) -> list[str]:
        """`length first second third` for each of a speaker's messages."""
        if speaker not in self._openers:
            self._openers[speaker] = self._distinct(self.speakers[speaker].openers())
        return self._openers[speaker]

    def steps(self, context: Context, backward: bool = False) -> list[Step]:
        """What can come after one to three words. Backward, the words are in reverse too."""
        steps = self._steps[backward].get(context)
        if steps is None:
            each = [self._choices(s, context, backward) for s in range(len(self.speakers))]
            steps = self._steps[backward][context] = each[0] if len(each) == 1 else _evened(each)
        return steps

    def sources(self, four_words: Context) -> set[str]:
        if four_words not in self._sources:
            found = (speaker.sources(*four_words) for speaker in self.speakers)
            self._sources[four_words] = set().union(*found)
        return self._sources[four_words]

    def spellings(self, words: Sequence[str]) -> list[Context]:
        """Each way in which these words were written in a row, whatever the case or punctuation."""
        found: list[Context] = [(t,) for s in self.speakers for t in s.spellings(words[0])]
        for key in map(fold, words[1:]):
            found = [
                (*start, word)
                for start in dict.fromkeys(found)
                for word in dict.fromkeys(step.word for step in self.steps(start[-3:]))
                if word != EDGE and fold(word) == key
            ]
        return found

    def _choices(self, speaker: int, context: Context, backward: bool) -> list[Step]:
        if len(context) == 1:
            return [
                Step(u[0 if backward else 2], u[3], speaker) for u in self._around(speaker, context)
            ]
        pair = context[:-3:-1] if backward else context[-2:]
        behind, ahead = (1, 0) if backward else (0, 1)
        return [
            Step(use[ahead], use[2], speaker)
            for use in self._around(speaker, pair)
            if len(context) == 2 or use[behind] == context[0]
        ]

    def _around(self, speaker: int, words: Context) -> list[list[str]]:
        """The neighbours and source of each use of a word or a pair."""
        if (speaker, words) not in self._uses:
            counts = self.speakers[speaker]
            lines = counts.around(*words) if len(words) == 1 else counts.around_pair(*words)
            uses = [line.split(" ") for line in self._distinct(lines)]
            self._uses[speaker, words] = (
                uses if self._raw or len(uses) <= MAX_WEIGHT else _capped(uses)
            )
        return self._uses[speaker, words]

    def _distinct(self, lines: list[str]) -> list[str]:
        return lines if self._raw or len(lines) < 2 else list(dict.fromkeys(lines))


def _capped(uses: list[list[str]]) -> list[list[str]]:
    weights: Counter[Context] = Counter()
    kept = []
    for use in uses:
        phrase = tuple(use[:-1])
        weight = weights[phrase] = weights.get(phrase, 0) + 1
        if weight <= MAX_WEIGHT:
            kept.append(use)
    return kept


def _evened(each: list[list[Step]]) -> list[Step]:
    most = max(map(len, each))
    return [step for steps in each if steps for step in steps * round(most / len(steps))]
