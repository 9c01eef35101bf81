"""A pretrained model, too large to ship, which learns the labels and then judges far more lines."""

import logging
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, layer_norm
from transformers import AutoModel, AutoTokenizer

from training.guard.batches import batches

MODEL = "sentence-transformers/all-mpnet-base-v2"
PASSES, BATCH, RATE, OUTPUT_RATE = 2, 64, 5e-5, 1e-3
FROZEN_LAYERS, LONGEST, AT_ONCE = 3, 48, 20_000

log = logging.getLogger(__name__)


class Teacher(nn.Module):
    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.model = AutoModel.from_pretrained(
            MODEL, add_pooling_layer=False, attention_probs_dropout_prob=0
        )
        self.output = nn.Linear(self.model.config.hidden_size, outputs)
        nn.init.constant_(self.output.bias, -2.5)  # Most lines are harmless.
        nn.init.zeros_(self.output.weight)
        encoder = self.model.encoder
        frozen = (
            self.model.embeddings,
            encoder.relative_attention_bias,
            encoder.layer[:FROZEN_LAYERS],
        )
        for part in frozen:
            part.requires_grad_(False)

    def forward(self, pieces: Sequence[list[int]]) -> Tensor:
        """A vector for each line."""
        inputs = self.tokenizer.pad({"input_ids": pieces}, return_tensors="pt")
        real = inputs["attention_mask"][..., None]
        with torch.autocast("cpu"):
            states = self.model(**inputs).last_hidden_state
        mean = (states.float() * real).sum(1) / real.sum(1)
        return layer_norm(mean, mean.shape[1:])

    def fit(self, lines: Sequence[str], targets: np.ndarray, random: np.random.Generator) -> None:
        pieces, lengths = self._pieces(lines)
        steps = [batch for _ in range(PASSES) for batch in batches(lengths, BATCH, random)]
        groups = [
            {"params": self.model.parameters()},
            {"params": self.output.parameters(), "lr": OUTPUT_RATE},
        ]
        optimizer = torch.optim.AdamW(groups, RATE, fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min((step + 1) / 40, 1 - step / len(steps))
        )
        self.train()
        for step, batch in enumerate(steps):
            scores = self.output(self([pieces[at] for at in batch]))
            loss = binary_cross_entropy_with_logits(scores, torch.from_numpy(targets[batch]))
            loss.backward()
            nn.utils.clip_grad_norm_(self.parameters(), 1)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            if step % 100 == 0:
                log.info("The teacher is at step %d of %d.", step, len(steps))

    @torch.no_grad()
    def meanings(self, texts: Sequence[str]) -> Tensor:
        pieces, lengths = self._pieces(texts)
        vectors = torch.empty(len(texts), self.output.in_features)
        self.model.eval().bfloat16()
        for batch in np.array_split(np.argsort(lengths), len(texts) // BATCH + 1):
            vectors[batch] = self([pieces[at] for at in batch])
        return vectors

    @torch.no_grad()
    def judge(self, lines: Sequence[str]) -> Tensor:
        """The chance of each output, for each line."""
        chances = []
        for start in range(0, len(lines), AT_ONCE):
            log.info("The teacher has judged %d lines of %d.", start, len(lines))
            chances.append(self.output(self.meanings(lines[start : start + AT_ONCE])).sigmoid())
        return torch.cat(chances)

    def _pieces(self, lines: Sequence[str]) -> tuple[list[list[int]], np.ndarray]:
        pieces = self.tokenizer(list(lines), truncation=True, max_length=LONGEST)["input_ids"]
        return pieces, np.array(list(map(len, pieces)))
