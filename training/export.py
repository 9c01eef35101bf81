"""The trained encoder, as the arrays that bot/markov/encoder.py reads."""

import numpy as np
import torch

from bot.markov.features import TOPIC_SCALE
from training.encoder import HALF, STATE, Encoder
from training.words import half_floats, whole_bytes

TOPIC = 40


@torch.no_grad()
def encoder_arrays(encoder: Encoder) -> dict[str, np.ndarray]:
    floats = {}
    for way, reader, layers in zip(
        ("forward", "backward"), encoder.readers, encoder.halves, strict=True
    ):
        scale = HALF**-0.25  # The product of two halves is then the score that was trained.
        floats |= {
            f"{way}_input": _gates(reader.weight_ih_l0).T,
            f"{way}_recurrent": _gates(reader.weight_hh_l0).T,
            f"{way}_bias": _gates(reader.bias_ih_l0 + reader.bias_hh_l0),
            f"{way}_hidden": layers[0].weight.T,
            f"{way}_hidden_bias": layers[0].bias,
            f"{way}_output": layers[2].weight.T * scale,
            f"{way}_output_bias": layers[2].bias * scale,
        }
    topics = torch.nn.functional.normalize(encoder.words.meanings[:, :TOPIC]) * TOPIC_SCALE
    return encoder.words.arrays() | half_floats(floats) | {"topics": whole_bytes(topics)}


def _gates(weights: torch.Tensor) -> torch.Tensor:
    write, keep, news, show = weights.split(STATE)
    return torch.cat([write / 2, keep / 2, show / 2, news])
