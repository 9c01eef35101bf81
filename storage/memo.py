"""A cache for pure functions of one word, which the hot paths call millions of times."""

from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

MAX_WORDS = 200_000
MAX_LENGTH = 32  # with MAX_WORDS, this bounds a memo in bytes


class Memo(dict[str, T]):
    """A hit is a plain dictionary look-up, at half the cost of one in `functools.lru_cache`."""

    def __init__(self, function: Callable[[str], T]) -> None:
        self._function = function

    def __missing__(self, word: str) -> T:
        value = self._function(word)
        if len(word) <= MAX_LENGTH:
            if len(self) >= MAX_WORDS:
                self.clear()
            self[word] = value
        return value
