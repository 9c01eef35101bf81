"""Judges splices. It was trained on public chat, and never learns from members' messages."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.markov.encoder import Encoder
from bot.markov.features import Features, describe
from bot.markov.splices import Splices, Tokens
from bot.markov.words import Floats

WEIGHTS = Path(__file__).with_name("critic.npz")

_COMMON_WORDS, _ENGLISH_SHARE = 150, 0.25


class Verdicts(NamedTuple):
    """For each splice, two chances."""

    sound: Floats  # This is the chance that a fluent speaker could have typed it.
    amusing: Floats  # This is the chance that it amuses, if it is sound.


class Critic:
    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self.encoder = Encoder(weights)
        self._weights = weights

    def can_read(self, words: Sequence[str]) -> bool:
        """Whether some text is in English, the one language that the critic knows."""
        common = sum(0 < self.encoder.words.rank(word) <= _COMMON_WORDS for word in words)
        return common >= _ENGLISH_SHARE * len(words)

    def features(self, tokens: Tokens, splices: Splices) -> Features:
        encoding = self.encoder.encode([sentence.words for sentence in tokens.sentences])
        return describe(tokens, encoding, self._weights["topics"], splices)

    def judge(self, tokens: Tokens, splices: Splices) -> Verdicts:
        """One hidden layer, which sees both halves. A half is weighed once for all its splices."""
        features, weights = self.features(tokens, splices), self._weights
        hidden = features.joints @ weights["judge_joints"] + weights["judge_bias"]
        hidden += (features.heads @ weights["judge_heads"])[splices.head]
        hidden += (features.tails @ weights["judge_tails"])[splices.tail]
        scores = np.maximum(hidden, 0) @ weights["judge_output"] + weights["judge_output_bias"]
        return Verdicts(*(1 / (1 + np.exp(-scores.T))))


@cache
def load_critic() -> Critic:
    with np.load(WEIGHTS) as arrays:
        return Critic(dict(arrays))
