"""Turns tokens into the vectors that a network reads. training/words.py learns them."""

from collections.abc import Iterable, Mapping
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bot.markov.spelling import Spelling, spell

Floats = NDArray[np.float32]
Ints = NDArray[np.intp]

_REMEMBERED_TOKENS = 20_000


class Words:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        words = weights["words"].tobytes().decode().split("\n")
        self._numbers = {word: number for number, word in enumerate(words)}
        self._vectors = weights["word_vectors"]
        self._scales = weights["word_scales"].astype(np.float32)
        self._marks = weights["marks"].astype(np.float32)
        self._spell = lru_cache(_REMEMBERED_TOKENS)(self._spelling)

    def rank(self, token: str) -> int:
        """A word's place among the commonest words of chat, or 0 if it is not known."""
        return self._spell(token)[0]

    def spellings(self, tokens: Iterable[str]) -> Ints:
        """A row for each token. The columns are those of `Spelling`, with a rank for the word."""
        spelled = chain.from_iterable(map(self._spell, tokens))
        return np.fromiter(spelled, np.intp).reshape(-1, len(Spelling._fields))

    def vectors(self, spellings: Ints) -> Floats:
        # A word's vector is stored as bytes, in units of its own scale.
        vectors: Floats = self._vectors[spellings[:, 0]] * self._scales[spellings[:, :1]]
        for marks in spellings.T[1:]:
            vectors += self._marks[marks]
        return vectors

    def _spelling(self, token: str) -> tuple[int, ...]:
        word, *marks = spell(token)
        return self._numbers.get(word, 0), *marks
