"""Every way to follow one sentence up to a word, and another from that word to its end."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.markov.novelty import MIN_WORDS, longest_run
from bot.markov.voice import Sentence
from bot.markov.words import Ints

LONGEST_MATCH = 3
MAX_WORDS = 64

_LONGEST_RUNS = np.array([longest_run(length) for length in range(MAX_WORDS + 1)])


class Tokens:
    """The tokens of some sentences, numbered in one row, and where each stands in its sentence."""

    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.words = list(chain.from_iterable(sentence.words for sentence in sentences))
        lengths = np.array([len(sentence.words) for sentence in sentences])
        self.sentence = np.repeat(np.arange(len(sentences)), lengths)
        self.last = (lengths.cumsum() - 1)[self.sentence]
        self.first = self.last + 1 - lengths[self.sentence]
        self.before = np.arange(len(self.words)) - self.first
        self.after = self.last - np.arange(len(self.words))
        self.kinds = _numbered(self.words)
        self.message = _numbered([sentence.message_id for sentence in sentences])[self.sentence]
        self.speaker = np.array([sentence.speaker for sentence in sentences])[self.sentence]


class Splices(NamedTuple):
    """Splice n leaves its first sentence at token `head[n]`, and joins its second at `tail[n]`."""

    head: Ints
    tail: Ints
    match: Ints  # The two sentences share this many tokens in a row there.
    length: Ints

    def where(self, wanted: Ints | NDArray[np.bool_]) -> "Splices":
        return Splices(*(array[wanted] for array in self))


def find_splices(tokens: Tokens, most: int, random: np.random.Generator) -> Splices:
    """Up to about `most` of those in which neither half is so long that the line is a copy."""
    head, tail = _same_tokens(tokens, most, random)
    # Where two sentences go on alike, the same line comes of turning later, so only that counts.
    wanted = (tokens.message[head] != tokens.message[tail]) & (
        tokens.kinds[head + 1] != tokens.kinds[tail + 1]
    )
    head, tail = head[wanted], tail[wanted]
    splices = measure(tokens, head, tail)
    run = np.maximum(tokens.before[head] + 1, tokens.after[tail] + splices.match)
    allowed = _LONGEST_RUNS[np.minimum(splices.length, MAX_WORDS)]
    return splices.where((splices.length >= MIN_WORDS) & (run <= allowed))


def measure(tokens: Tokens, head: Ints, tail: Ints) -> Splices:
    match, same = np.ones_like(head), np.ones(len(head), bool)
    room = np.minimum(tokens.before[head], tokens.before[tail])
    for back in range(1, LONGEST_MATCH):
        same &= (back <= room) & (tokens.kinds[head - back] == tokens.kinds[tail - back])
        match += same
    return Splices(head, tail, match, tokens.before[head] + 1 + tokens.after[tail])


def _same_tokens(tokens: Tokens, most: int, random: np.random.Generator) -> tuple[Ints, Ints]:
    """Pairs of places with the same token. Common tokens give up pairs before rare ones do."""
    places = random.permutation(np.flatnonzero(tokens.after > 0))
    places = places[np.argsort(tokens.kinds[places], kind="stable")]
    kinds = tokens.kinds[places]
    uses = np.bincount(kinds)
    group_size, group_start = uses[kinds], (uses.cumsum() - uses)[kinds]
    reach = int(uses.max())
    while reach > 1 and np.minimum(group_size - 1, reach).sum() > most:
        reach = reach * 3 // 4
    partners = np.minimum(group_size - 1, reach)
    one = np.repeat(np.arange(len(places)), partners)
    ahead = np.arange(len(one)) - (partners.cumsum() - partners)[one] + 1
    other = group_start[one] + (one - group_start[one] + ahead) % group_size[one]
    return places[one], places[other]


def _numbered(names: Sequence[str]) -> Ints:
    """The same number for the same name."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return np.fromiter(map(numbers.__getitem__, names), np.intp, len(names))
