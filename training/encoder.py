"""The network that reads a sentence both ways. bot/markov/encoder.py runs it without torch."""

import numpy as np
import torch
from torch import Tensor, nn

from training.vocabulary import Vocabulary
from training.words import Words, two_layers

WORD, STATE, HALF = 64, 160, 96
_BUCKETS = 4


class Encoder(nn.Module):
    def __init__(self, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.words = Words(*vocabulary, WORD)
        self.readers = nn.ModuleList(nn.LSTM(WORD, STATE) for _ in range(2))
        self.halves = nn.ModuleList(two_layers(STATE, STATE, HALF) for _ in range(2))
        for reader in self.readers:
            reader.bias_ih_l0.data[STATE : 2 * STATE] = 1  # It starts out slow to forget.

    def forward(self, tokens: Tensor, lengths: np.ndarray) -> tuple[Tensor, Tensor]:
        """For each token, the sentence up to it and the sentence from it, as vectors."""
        inputs = self.words(tokens)
        heads, tails = (self._read(inputs, lengths, way) for way in (0, 1))
        return heads, tails

    def _read(self, inputs: Tensor, lengths: np.ndarray, backward: int) -> Tensor:
        """Sentences of like length are read together, so that little time goes on padding."""
        starts, states, places = np.cumsum(lengths) - lengths, [], []
        for bucket in np.array_split(np.argsort(lengths, kind="stable"), _BUCKETS):
            steps = np.arange(lengths[bucket].max())[:, None]
            real = steps < lengths[bucket]
            place = (starts[bucket] + (lengths[bucket] - 1 - steps if backward else steps)) * real
            batch = inputs.index_select(0, torch.from_numpy(place.ravel())).view(*place.shape, -1)
            read = self.readers[backward](batch)[0].flatten(0, 1)
            states.append(read.index_select(0, torch.from_numpy(np.flatnonzero(real))))
            places.append(place[real])
        order = torch.from_numpy(np.argsort(np.concatenate(places)))
        return self.halves[backward](torch.cat(states).index_select(0, order))
