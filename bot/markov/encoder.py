"""Reads sentences both ways with the critic's network, which training/encoder.py trains."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.markov.words import Floats, Ints, Words


class Encoding(NamedTuple):
    """Each array has a row for each token of each sentence in turn."""

    spellings: Ints
    heads: Floats  # This stands for the sentence up to and including the token.
    tails: Floats  # This stands for the sentence from the token on.


class Encoder:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self.words = Words(weights)
        self._weights: dict[str, Floats] = {
            name: array.astype(np.float32)
            for name, array in weights.items()
            if name.startswith(("forward", "backward"))
        }

    def encode(self, sentences: Sequence[Sequence[str]]) -> Encoding:
        spellings = self.words.spellings(chain.from_iterable(sentences))
        inputs = self.words.vectors(spellings)
        lengths = np.array([len(sentence) for sentence in sentences])
        ends = lengths.cumsum()
        # With the longest sentences first, those still being read are always the first rows.
        order = np.argsort(-lengths, kind="stable")
        unfinished = np.arange(lengths.max())[:, None] < lengths[order]
        step, sentence = unfinished.nonzero()
        sizes = unfinished.sum(1).tolist()
        return Encoding(
            spellings,
            self._read("forward", inputs, (ends - lengths)[order][sentence] + step, sizes),
            self._read("backward", inputs, ends[order][sentence] - 1 - step, sizes),
        )

    def _read(self, way: str, inputs: Floats, places: Ints, sizes: list[int]) -> Floats:
        """An LSTM, then two layers. `sizes` has the number of sentences read at each step."""
        weights = self._weights
        recurrent = weights[f"{way}_recurrent"]
        width = len(recurrent)
        gates = inputs[places] @ weights[f"{way}_input"] + weights[f"{way}_bias"]
        states = np.empty((len(places), width), np.float32)
        memory = np.zeros((sizes[0], width), np.float32)
        start = previous = 0
        for size in sizes:
            now = gates[start : start + size]
            if start:
                now += states[previous : previous + size] @ recurrent
            # The weights of the three gates are stored halved, so one tanh serves their sigmoids.
            np.tanh(now, out=now)
            write, keep, show = (now[:, : 3 * width].reshape(size, 3, width) * 0.5 + 0.5).swapaxes(
                0, 1
            )
            memory = keep * memory[:size] + write * now[:, 3 * width :]
            np.multiply(show, np.tanh(memory), out=states[start : start + size])
            previous, start = start, start + size
        hidden = np.maximum(states @ weights[f"{way}_hidden"] + weights[f"{way}_hidden_bias"], 0)
        halves = np.empty((len(places), len(weights[f"{way}_output_bias"])), np.float32)
        halves[places] = hidden @ weights[f"{way}_output"] + weights[f"{way}_output_bias"]
        return halves
