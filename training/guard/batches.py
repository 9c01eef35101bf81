"""Batches for training, in which lines of like length stand together."""

import numpy as np


def batches(lengths: np.ndarray, size: int, random: np.random.Generator) -> list[np.ndarray]:
    """The numbers of the lines in each batch, for one pass in a random order."""
    order = np.argsort(lengths + 2 * random.random(len(lengths)))
    return [order[start : start + size] for start in random.permutation(range(0, len(order), size))]
