"""Telling a smooth line from a rough one, by the voice's own counts."""

import math
from collections.abc import Sequence

from bot.markov.voice import Voice
from storage.counts import EDGE

# Fitted against a language model's loss; bench/quality.py measures the result.
FAMILIARITY = 0.5


def roughness(words: Sequence[str], voice: Voice) -> float:
    """Per word: how far the line had to back off, less how well the voice knows its words."""
    path = (EDGE, *words, EDGE)
    total = 0.0
    for index in range(2, len(path)):
        for order in (3, 2):
            steps = voice.steps(path[max(0, index - order) : index])
            if any(step.word == path[index] for step in steps):
                break
            total += 1
        total -= FAMILIARITY * math.log(len(voice.steps(path[index - 1 : index])) or 1)
    return total / len(words)
