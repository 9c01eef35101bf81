"""Learns the vector of each token, which bot/markov/words.py then looks up without torch."""

from collections.abc import Sequence
from functools import cache

import numpy as np
import torch
from torch import Tensor, nn

from bot.markov.spelling import MARKS, spell

COMMON_WORDS = 4000  # These have a vector of their own, besides what their meaning gives them.


class Words(nn.Module):
    """A rare word gets its vector from its meaning alone, so it need not be seen in training."""

    def __init__(self, words: list[str], meanings: Tensor, size: int) -> None:
        super().__init__()
        self.words, self.meanings = words, meanings
        self.from_meaning = two_layers(meanings.shape[1], 256, size)
        self.common = nn.Embedding(COMMON_WORDS + 1, size, padding_idx=COMMON_WORDS)
        self.marks = nn.Embedding(MARKS, size)
        for table in (self.common, self.marks):
            table.weight.data *= 0.15

    def forward(self, tokens: Tensor) -> Tensor:
        """`tokens` has a row for each token: its word, then its marks."""
        ids, inverse = tokens[:, 0].unique(return_inverse=True)
        marks = nn.functional.embedding_bag(tokens[:, 1:], self.marks.weight, mode="sum")
        return self._vectors(ids).index_select(0, inverse) + marks

    @torch.no_grad()
    def arrays(self) -> dict[str, np.ndarray]:
        vectors = self._vectors(torch.arange(len(self.words)))
        scales = vectors.abs().amax(1) / 127
        return half_floats({"marks": self.marks.weight, "word_scales": scales}) | {
            "words": np.frombuffer("\n".join(self.words).encode(), np.uint8),
            "word_vectors": whole_bytes(vectors / scales[:, None]),
        }

    def _vectors(self, ids: Tensor) -> Tensor:
        return self.from_meaning(self.meanings[ids]) + self.common(ids.clamp(max=COMMON_WORDS))


def spellings(sentences: Sequence[list[str]], words: list[str]) -> np.ndarray:
    """The rows that `Words` reads, for each token of each sentence in turn."""
    ids = {word: number for number, word in enumerate(words)}

    @cache
    def row(token: str) -> tuple[int, ...]:
        word, *marks = spell(token)
        return ids.get(word, 0), *marks

    return np.array([row(token) for sentence in sentences for token in sentence], np.int32)


def two_layers(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.ReLU(), nn.Linear(hidden, outputs))


def half_floats(tensors: dict[str, Tensor]) -> dict[str, np.ndarray]:
    return {name: tensor.detach().half().contiguous().numpy() for name, tensor in tensors.items()}


def whole_bytes(vectors: Tensor) -> np.ndarray:
    return vectors.round().to(torch.int8).numpy()
