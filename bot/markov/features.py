"""What the critic judges a splice by: its first half, its second, and how the two meet."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.markov.encoder import Encoding
from bot.markov.spelling import NO_LEADING, QUESTION, SYMBOLS
from bot.markov.splices import Splices, Tokens
from bot.markov.words import Floats, Ints

TOPIC_SCALE = 96  # A topic is a unit vector that is stored as bytes, multiplied by this.

_RAREST = 25_000  # A word that is not known ranks here.
_TELLING = 150  # Commoner words than this say nothing of a topic.


class Features(NamedTuple):
    heads: Floats  # This has a row for each token, as the end of a first half.
    tails: Floats  # This has a row for each token, as the start of a second half.
    joints: Floats  # This has a row for each splice.


def describe(
    tokens: Tokens, encoding: Encoding, topics: NDArray[np.int8], splices: Splices
) -> Features:
    """`topics` has a vector for each word of the vocabulary, which is near those of like words."""
    spellings, heads, tails = encoding
    ranks = np.where(spellings[:, 0] > 0, spellings[:, 0], _RAREST)
    is_word = spellings[:, 2] != SYMBOLS
    rarity = np.maximum(np.log(ranks / _TELLING), 0).astype(np.float32) * is_word / 5
    topic = topics[spellings[:, 0]] * (rarity[:, None] / TOPIC_SCALE * 3)
    traits = np.column_stack(
        [topic, rarity, spellings[:, 0] == 0, ~is_word, spellings[:, 3] != NO_LEADING]
    )
    totals = np.zeros((len(ranks) + 1, traits.shape[1]), np.float32)
    np.cumsum(traits, 0, np.float32, out=totals[1:])
    up_to, after = totals[1:] - totals[tokens.first], totals[tokens.last + 1] - totals[1:]
    width = topic.shape[1]
    for half in (up_to, after):
        half[:, :width] /= np.linalg.norm(half[:, :width], axis=1, keepdims=True) + 0.3
        half[:, width:] = np.log1p(np.abs(half[:, width:]))
    rarest_up_to = _running_max(rarity, tokens.sentence)
    rarest_after = np.roll(_running_max(rarity[::-1], -tokens.sentence[::-1])[::-1], -1)
    own_fit = _dots(heads, tails)
    asks = spellings[tokens.last, 4] == QUESTION

    head, tail = splices.head, splices.tail
    first, other_first, second, other_second = heads[head], heads[tail], tails[tail], tails[head]
    head_size, tail_size = np.sqrt(_dots(heads, heads)), np.sqrt(_dots(tails, tails))
    fit, mirror_fit = _dots(first, second), _dots(other_first, other_second)
    joints = [
        *(np.tanh(score / 4) for score in (fit, mirror_fit, own_fit[head], own_fit[tail])),
        np.clip(fit, -12, 0) / 4,
        np.clip(mirror_fit, -12, 0) / 4,
        _dots(first, other_first) / (head_size[head] * head_size[tail]),
        _dots(second, other_second) / (tail_size[head] * tail_size[tail]),
        _dots(up_to[head, :width], after[tail, :width]),
        _dots(after[head, :width], after[tail, :width]),
        np.minimum(rarest_up_to[head], rarest_after[tail]),
        np.maximum(rarest_up_to[head], rarest_after[tail]),
        splices.match > 1,
        splices.match > 2,
        asks[head] & ~asks[tail],
        asks[tail] & ~asks[head],
        np.log(splices.length),
    ]
    return Features(
        _columns(heads, tails[tokens.first], up_to, rarest_up_to, np.log1p(tokens.before)),
        _columns(tails, heads[tokens.last], after, rarest_after, np.log1p(tokens.after)),
        _columns(*joints),
    )


def _dots(left: Floats, right: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", left, right)
    return products


def _running_max(values: Floats, groups: Ints) -> Floats:
    """The largest value so far in each group. Values are under 2, and groups are in order."""
    return (np.maximum.accumulate(values + 2 * groups) - 2 * groups).astype(np.float32)


def _columns(*parts: np.ndarray) -> Floats:
    return np.concatenate([part.reshape(len(part), -1) for part in parts], 1, dtype=np.float32)
