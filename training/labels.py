"""Splices, of the corpora or of invented voices, that a model has labelled.

A file of labels holds no text. A row gives the corpus, then for each of the two sentences its row
in that corpus and the places in the cleaned message where it starts, turns and ends, then a digest
of the line and the label. A whole sentence is a splice with itself.
"""

import csv
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from bot.markov.critic import Critic
from bot.markov.draft import digest
from bot.markov.features import Features
from bot.markov.splices import Tokens, measure
from bot.markov.voice import Sentence
from bot.text.clean import clean
from training.corpora import Row

_BATCH = 200


class Example(NamedTuple):
    first: list[str]
    leaves: int
    second: list[str]
    joins: int
    label: str

    @property
    def words(self) -> list[str]:
        return self.first[: self.leaves] + self.second[self.joins :]


def read(path: Path, corpora: Mapping[str, Sequence[Row]]) -> list[Example]:
    """A label is dropped if a change to the cleaning has changed its line."""
    examples = []
    with path.open(newline="") as file:
        for corpus, *numbers, label in csv.reader(file, delimiter="\t"):
            *places, line_digest = map(int, numbers)
            rows = corpora[corpus]
            first, leaves = _sentence(rows, *places[:4])
            second, joins = _sentence(rows, *places[4:])
            example = Example(first, leaves, second, joins, label)
            if digest(" ".join(example.words)) == line_digest and leaves < len(first):
                examples.append(example)
    return examples


def features_of(examples: Sequence[Example], critic: Critic) -> Features:
    """Each array has a row for each example."""
    batches = [
        _features(examples[at : at + _BATCH], critic) for at in range(0, len(examples), _BATCH)
    ]
    return Features(*map(np.concatenate, zip(*batches, strict=True)))


def _features(examples: Sequence[Example], critic: Critic) -> Features:
    tokens = Tokens(
        [Sentence(words, words, "", "", 0) for e in examples for words in (e.first, e.second)]
    )
    turns = np.unique(tokens.first) + [at for e in examples for at in (e.leaves, e.joins)]
    splices = measure(tokens, turns[::2], turns[1::2])
    heads, tails, joints = critic.features(tokens, splices)
    return Features(heads[splices.head], tails[splices.tail], joints)


def _sentence(
    rows: Sequence[Row], row: int, start: int, turn: int, end: int
) -> tuple[list[str], int]:
    return clean(rows[row].text).split()[start:end], turn - start
