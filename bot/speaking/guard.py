"""A small network that reads a whole line, and catches harm that no word list could name.

It was trained on public and invented chat, and never learns from members' messages.
"""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from bot.markov.words import Floats, Ints, Words

WEIGHTS = Path(__file__).with_name("guard.npz")

T = TypeVar("T")


class Risks(NamedTuple, Generic[T]):
    """A value for each of the four risks that the guard knows, such as its chance or its limit."""

    stinging: T  # It could sting or worry someone, or do worse.
    harmful: T  # It is a threat, self-harm, cruelty, prejudice or an accusation.
    unfit_for_work: T  # It touches on pay, health, dismissal or romance, or it swears.
    distressed: T  # It speaks of grief or despair.


class Guard:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._words = Words(weights)
        self._layers: dict[str, tuple[Floats, Floats]] = {
            name: (weights[name].astype(np.float32), weights[f"{name}_bias"].astype(np.float32))
            for name in ("near", "far", "hidden", "output")
        }

    def judge(self, lines: Sequence[str]) -> Risks[Floats]:
        """The chance of each risk, for each line.

        Two convolutions look at each word with its neighbours. The strongest signs that they find
        anywhere in the line are pooled, and two more layers weigh those.
        """
        # The lines are read as one row of tokens, with a blank at each end and between them.
        tokens = ["", *(token for line in lines for token in (*line.split(), ""))]
        blanks = np.flatnonzero([not token for token in tokens])
        vectors = self._words.vectors(self._words.spellings(tokens))
        vectors[blanks] = 0
        near = self._look_around("near", vectors, blanks)
        found = np.maximum.reduceat(near + self._look_around("far", near, blanks), blanks[:-1])
        scores = self._apply("output", np.maximum(self._apply("hidden", found), 0))
        return Risks(*(0.5 + 0.5 * np.tanh(scores.T / 2)))

    def _look_around(self, layer: str, vectors: Floats, blanks: Ints) -> Floats:
        windows = np.concatenate([vectors[:-2], vectors[1:-1], vectors[2:]], 1)
        seen = np.empty((len(vectors), len(self._layers[layer][1])), np.float32)
        np.maximum(self._apply(layer, windows), 0, out=seen[1:-1])
        seen[blanks] = 0
        return seen

    def _apply(self, layer: str, inputs: Floats) -> Floats:
        weights, bias = self._layers[layer]
        return inputs @ weights + bias


@cache
def load_guard() -> Guard:
    with np.load(WEIGHTS) as arrays:
        return Guard(dict(arrays))
