"""Trains the critic from the public corpora in a folder, and writes bot/markov/critic.npz."""

import logging
from pathlib import Path

import numpy as np
import torch

from bot.markov.critic import WEIGHTS, Critic
from training import corpora, judge, labels, pretraining, vocabulary
from training.encoder import Encoder
from training.export import encoder_arrays
from training.options import start

LABELS = Path(__file__).with_name("labels.tsv")


def train_encoder(rows: dict[str, list[corpora.Row]], seed: int) -> dict[str, np.ndarray]:
    sentences = [found for corpus in rows.values() for found in pretraining.sentences_of(corpus)]
    words = vocabulary.build(vocabulary.count_words(sentences))
    encoder = Encoder(words)
    examples = pretraining.Examples(sentences, words.words)
    pretraining.pretrain(pretraining.Objective(encoder), examples, np.random.default_rng(seed))
    return encoder_arrays(encoder)


def main() -> None:
    options = start(
        "python -m training", __doc__, "--keep-encoder", "Fit only the last layers, in a minute."
    )
    torch.set_num_threads(1)
    torch.manual_seed(options.seed)

    rows = corpora.read(options.folder)
    arrays = dict(np.load(WEIGHTS)) if options.keep_encoder else train_encoder(rows, options.seed)
    examples = labels.read(LABELS, rows)
    logging.info("Fitting the last layers to %d labels.", len(examples))
    features = labels.features_of(examples, Critic(arrays))
    arrays |= judge.fit(features, np.array([int(example.label) for example in examples]))
    np.savez_compressed(WEIGHTS, **arrays)


main()
