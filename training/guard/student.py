"""The guard's network, which learns from the teacher. bot/speaking/guard.py runs it in numpy."""

import logging
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from bot.speaking.guard import Risks
from training.guard.batches import batches
from training.optimizer import Optimizer
from training.words import Words, half_floats, spellings

WORD, WIDTH = 40, 128
PASSES, BATCH, DECAY = 12, 512, 0.1
MASKED_FROM, MASKED_SHARE = 300, 0.04  # Some rare words are hidden, as unknown ones will be.

# The filter acts on small chances, so a miss costs this many times as much as a false alarm.
MISS_COST = torch.tensor(Risks(stinging=5.0, harmful=40.0, unfit_for_work=5.0, distressed=10.0))
IMPORTANCE = torch.tensor(Risks(stinging=1.0, harmful=1.0, unfit_for_work=0.3, distressed=0.3))

log = logging.getLogger(__name__)


class Student(nn.Module):
    def __init__(self, words: list[str], meanings: Tensor) -> None:
        super().__init__()
        self.words = Words(words, meanings, WORD)
        self.layers = nn.ModuleDict(
            {
                "near": nn.Linear(3 * WORD, WIDTH),
                "far": nn.Linear(3 * WIDTH, WIDTH),
                "hidden": nn.Linear(WIDTH, WIDTH),
                "output": nn.Linear(WIDTH, len(Risks._fields)),
            }
        )
        nn.init.constant_(self.layers.output.bias, -4)  # Most lines are harmless.

    def forward(self, tokens: Tensor, real: Tensor) -> Tensor:
        """`real` has a row for each line, which is true as far as that line has tokens."""
        vectors = torch.zeros(*real.shape, WORD)
        vectors[real] = self.words(tokens)
        near = self.layers.near(_with_neighbours(vectors)).relu() * real[..., None]
        far = self.layers.far(_with_neighbours(near)).relu() * real[..., None]
        return self.layers.output(self.layers.hidden((near + far).amax(1)).relu())

    def fit(self, lines: Sequence[str], targets: np.ndarray, random: np.random.Generator) -> None:
        sentences = [line.split() for line in lines]
        rows = spellings(sentences, self.words.words)
        lengths = np.array(list(map(len, sentences)))
        starts = lengths.cumsum() - lengths
        steps = [batch for _ in range(PASSES) for batch in batches(lengths, BATCH, random)]
        optimizer = Optimizer(self, ("from_meaning", "near", "far", "hidden"), len(steps), DECAY)
        for batch in steps:
            places = np.arange(lengths[batch].max())
            real = places < lengths[batch, None]
            tokens = rows[(starts[batch, None] + places)[real]].astype(np.int64)
            hidden = (tokens[:, 0] >= MASKED_FROM) & (random.random(len(tokens)) < MASKED_SHARE)
            tokens[hidden, 0] = 0
            with torch.autocast("cpu"):
                scores = self(torch.from_numpy(tokens), torch.from_numpy(real))
            optimizer.update(_loss(scores.float(), torch.from_numpy(targets[batch])))
            if optimizer.step % 1000 == 0:
                log.info("The student is at step %d of %d.", optimizer.step, len(steps))

    def arrays(self) -> dict[str, np.ndarray]:
        floats = {}
        for name, layer in self.layers.items():
            floats |= {name: layer.weight.T, f"{name}_bias": layer.bias}
        return self.words.arrays() | half_floats(floats)


def _loss(scores: Tensor, targets: Tensor) -> Tensor:
    """The scores are shifted by the cost of a miss, so that they stay the log odds of each risk."""
    shifted = scores + MISS_COST.log()
    return binary_cross_entropy_with_logits(shifted, targets, IMPORTANCE, pos_weight=MISS_COST)


def _with_neighbours(vectors: Tensor) -> Tensor:
    padded = pad(vectors, (0, 0, 1, 1))
    return torch.cat([padded[:, :-2], vectors, padded[:, 2:]], 2)
