"""How the small networks are fitted: Muon for their inner layers, and AdamW for the rest."""

from collections.abc import Collection

import torch
from torch import Tensor, nn

RATE, WARM_UP = 0.004, 100


class Optimizer:
    """The rate rises for some steps, and then falls evenly to nothing."""

    def __init__(
        self, network: nn.Module, inner: Collection[str], steps: int, decay: float
    ) -> None:
        """`inner` names the parts of the network that lie between its words and its outputs."""
        layers, rest = [], []
        for name, weights in network.named_parameters():
            is_layer = weights.ndim == 2 and any(part in name for part in inner)
            (layers if is_layer else rest).append(weights)
        self._optimizers = [
            torch.optim.Muon(layers, RATE, decay, adjust_lr_fn="match_rms_adamw"),
            torch.optim.AdamW(rest, RATE, weight_decay=decay / 2, fused=True),
        ]
        self.step, self.steps = 0, steps

    def update(self, loss: Tensor) -> None:
        loss.backward()
        self.step += 1
        rate = RATE * min(self.step / WARM_UP, 1 - self.step / self.steps)
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = rate
            optimizer.step()
            optimizer.zero_grad()
