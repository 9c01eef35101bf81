"""Teaches the encoder, without labels, to tell a sentence's own ending from another's."""

import logging
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, softplus

from bot.markov.spelling import LOWER_CASE, NO_TRAILING
from bot.text.clean import clean
from bot.text.sentences import split_sentences
from training.corpora import Row, is_held_out
from training.encoder import HALF, Encoder
from training.optimizer import Optimizer
from training.words import spellings

EPOCHS, BATCH, DECAY = 16, 512, 0.02
LONGEST = 32
RIVALS = 16  # Each use of a word is set against up to this many others.
NEIGHBOURS = 256  # The encoder also guesses the next word, if it is among this many commonest.
MASKED_FROM, MASKED_SHARE, CARELESS_SHARE = 400, 0.2, 0.25

log = logging.getLogger(__name__)


def sentences_of(rows: Sequence[Row]) -> list[list[str]]:
    """Each author's stand together, so that within a batch the style gives nothing away."""
    found: dict[str, None] = {}
    for number, row in enumerate(sorted(rows, key=lambda row: row.author)):
        if not is_held_out(row.author):
            words = clean(row.text).split()
            whole = number % 4 == 0 and len(words) <= 24
            found.update(dict.fromkeys(map(" ".join, [words] if whole else split_sentences(words))))
    return [words for words in map(str.split, found) if 3 <= len(words) <= LONGEST]


class Examples:
    def __init__(self, sentences: Sequence[list[str]], words: list[str]) -> None:
        self.tokens = spellings(sentences, words)
        self.lengths = np.array([len(sentence) for sentence in sentences])
        self.starts = np.cumsum([0, *self.lengths])

    def batches(self, random: np.random.Generator) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        firsts = np.arange(random.integers(BATCH), len(self.lengths) - BATCH, BATCH)
        for first in random.permutation(firsts):
            tokens = self.tokens[self.starts[first] : self.starts[first + BATCH]]
            yield tokens.astype(np.int64), self.lengths[first : first + BATCH]


class Objective(nn.Module):
    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.encoder = encoder
        self.neighbours = nn.ModuleList(nn.Linear(HALF, NEIGHBOURS + 2) for _ in range(2))

    def forward(
        self, tokens: np.ndarray, lengths: np.ndarray, random: np.random.Generator
    ) -> tuple[Tensor, Tensor]:
        heads, tails = self.encoder(torch.from_numpy(disguised(tokens, lengths, random)), lengths)
        ends, known = np.cumsum(lengths), np.minimum(tokens[:, 0], NEIGHBOURS)
        following, previous = np.roll(known, -1), np.roll(known, 1)
        following[ends - 1] = previous[ends - lengths] = NEIGHBOURS + 1
        guessing = sum(
            cross_entropy(layer(halves), torch.from_numpy(words))
            for layer, halves, words in zip(
                self.neighbours, (heads, tails), (following, previous), strict=True
            )
        )
        return _matching(heads, tails, tokens[:, 0], random), guessing / 2


def disguised(tokens: np.ndarray, lengths: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Hides some rare words, so that grammar counts for more than topic, and some punctuation."""
    tokens = tokens.copy()
    tokens[(tokens[:, 0] >= MASKED_FROM) & (random.random(len(tokens)) < MASKED_SHARE), 0] = 0
    careless = np.repeat(random.random(len(lengths)) < CARELESS_SHARE, lengths)
    tokens[careless & (tokens[:, 2] < LOWER_CASE + 4), 2] = LOWER_CASE
    tokens[careless, 4] = NO_TRAILING
    return tokens


def _matching(
    heads: Tensor, tails: Tensor, words: np.ndarray, random: np.random.Generator
) -> Tensor:
    order = np.argsort(words + random.random(len(words)))[len(words) % RIVALS :]
    blocks = torch.from_numpy(words[order]).view(-1, RIVALS, 1)
    rivals = (blocks == blocks.mT) & (blocks > 0) & ~torch.eye(RIVALS, dtype=torch.bool)
    heads, tails = (
        half.index_select(0, torch.from_numpy(order)).view(-1, RIVALS, HALF)
        for half in (heads, tails)
    )
    scores, count = (heads @ tails.mT).float() / HALF**0.5, rivals.sum(2)
    own = softplus(-scores.diagonal(dim1=1, dim2=2))
    others = (softplus(scores) * rivals).sum(2) / count.clamp(min=1)
    return (own + others)[count > 0].mean()


def pretrain(objective: Objective, examples: Examples, random: np.random.Generator) -> None:
    steps = EPOCHS * (len(examples.lengths) // BATCH)
    optimizer = Optimizer(objective, ("readers", "halves"), steps, DECAY)
    for _ in range(EPOCHS):
        losses = []
        for tokens, lengths in examples.batches(random):
            with torch.autocast("cpu"):
                matching, guessing = objective(tokens, lengths, random)
            optimizer.update(matching + 0.15 * guessing)
            losses.append((matching.item(), guessing.item()))
            if optimizer.step % 200 == 0:
                log.info("Step %d of %d: %s", optimizer.step, steps, np.mean(losses[-200:], 0))
