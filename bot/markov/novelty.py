"""Never a copy, and never a loop."""

from collections.abc import Sequence

from bot.markov.voice import Voice

MIN_WORDS = 4


def longest_run(length: int) -> int:
    """The most words in a row that a line of this length may share with one message."""
    return min(15, round(0.7 * length))


def is_new(words: Sequence[str], length: int, voice: Voice) -> bool:
    """A stretch is new for certain if no message has both its first four words and its last four.

    So the cost depends on the line, and not on how many messages there are. `length` is how many
    of its words count.
    """
    stretch = longest_run(length) + 1
    for start in range(len(words) - stretch + 1):
        end = start + stretch
        first = voice.sources(tuple(words[start : start + 4]))
        if first and not first.isdisjoint(voice.sources(tuple(words[end - 4 : end]))):
            return False
    return True


def has_loop(words: Sequence[str]) -> bool:
    triples = list(zip(words, words[1:], words[2:], strict=False))
    return len(set(triples)) < len(triples)
