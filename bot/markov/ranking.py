"""Which splices are good enough to say, and in what order."""

from collections.abc import Container, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.markov.critic import Verdicts, load_critic
from bot.markov.draft import digest
from bot.markov.splices import Splices, Tokens
from bot.markov.voice import find_phrase
from bot.markov.words import Floats, Ints

# A splice is never said unless the critic gives it this chance of being sound.
SOUND_ENOUGH, SURELY_SOUND = 0.5, 0.8

# A score is the logarithm of that chance, plus these.
_FOR_A_LAUGH = 0.55  # This is multiplied by the chance that it amuses.
_FOR_THE_TOPIC = 0.35
_FOR_LENGTH = -0.18  # This is for each factor of e between its length and the voice's usual one.
_FOR_REUSE = -0.12  # This is for each of its sentences that a recent or a better line has too.
_LUCK = 0.02


class Topic(NamedTuple):
    phrases: Sequence[Sequence[str]] = ()
    required: bool = False


class Criteria(NamedTuple):
    """What one request looks for."""

    topic: Topic
    usual_length: float
    least_sound: float
    recent: Container[int]
    in_english: bool


def rank(
    tokens: Tokens, splices: Splices, criteria: Criteria, random: np.random.Generator
) -> Splices:
    """Those that are good enough, the best first."""
    on_topic = _on_topic(tokens, splices, criteria.topic)
    if criteria.topic.required:
        splices, on_topic = splices.where(on_topic), on_topic[on_topic]
    if not len(splices.head):
        return splices
    judge = load_critic().judge if criteria.in_english else judge_any_language
    sound, amusing = judge(tokens, splices)
    said = np.array([digest(" ".join(s.words)) in criteria.recent for s in tokens.sentences], int)
    first, second = tokens.sentence[splices.head], tokens.sentence[splices.tail]
    scores = (
        np.log(sound)
        + _FOR_A_LAUGH * amusing
        + _FOR_THE_TOPIC * on_topic
        + _FOR_LENGTH * np.abs(np.log(splices.length / criteria.usual_length))
        + _FOR_REUSE * (said[first] + said[second])
        + _LUCK * random.gumbel(size=len(sound))
    )
    good = np.flatnonzero(sound >= criteria.least_sound)
    order = good[np.argsort(-scores[good])]
    reuse = np.log2(1 + _earlier_uses(first[order])) + np.log2(1 + _earlier_uses(second[order]))
    return splices.where(order[np.argsort(-scores[order] - _FOR_REUSE * reuse)])


def judge_any_language(tokens: Tokens, splices: Splices) -> Verdicts:
    """A turn is smoother after a longer match, at a pause, and at a like place in each sentence."""
    pauses = np.array([not word[-1].isalnum() for word in tokens.words])
    place = tokens.before / (tokens.before + tokens.after)
    sound: Floats = (
        0.5
        + 0.12 * (splices.match - 1)
        + 0.15 * pauses[splices.head]
        + 0.1 * (1 - np.abs(place[splices.head] - place[splices.tail]))
    )
    return Verdicts(sound, np.zeros_like(sound))


def _on_topic(tokens: Tokens, splices: Splices, topic: Topic) -> NDArray[np.bool_]:
    found = np.zeros(len(splices.head), bool)
    for phrase in topic.phrases:
        starts = np.zeros(len(tokens.words) + 1, int)
        starts[np.array(find_phrase(tokens.words, phrase), int) + 1] = 1
        starts = starts.cumsum()  # Each is now the number of starts before that token.
        head, tail, extra = splices.head, splices.tail, len(phrase) - 1
        found |= starts[np.maximum(head + 1 - extra, 0)] > starts[tokens.first[head]]
        found |= starts[np.maximum(tokens.last[tail] + 1 - extra, 0)] > starts[tail]
    return found


def _earlier_uses(values: Ints) -> Ints:
    """For each value, how many times it has come before."""
    order = np.argsort(values, kind="stable")
    uses = np.empty_like(values)
    uses[order] = np.arange(len(values)) - np.searchsorted(values[order], values[order])
    return uses
