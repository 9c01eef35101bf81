"""Lines that follow one sentence to a shared word, and turn there into another."""

from collections.abc import Callable, Iterator
from itertools import islice
from random import Random
from statistics import median

import numpy as np

from bot.markov.critic import load_critic
from bot.markov.draft import Draft, digest
from bot.markov.novelty import MIN_WORDS, bare_words, has_loop, is_new
from bot.markov.options import LineOptions
from bot.markov.ranking import SOUND_ENOUGH, SURELY_SOUND, Criteria, Topic, rank
from bot.markov.splices import Splices, Tokens, find_splices
from bot.markov.voice import Sample, Sentence, Voice
from bot.text.balance import balance
from bot.text.clean import clean
from bot.text.units import join
from storage.tokens import GLUE

# One line is chosen from a sample of this many words, and of this many splices of them.
SAMPLE_WORDS, SAMPLE_SPLICES = 450, 1500
LARGEST_SAMPLE = 8  # A request for many lines draws samples up to this many times as large.
SMALL_VOICE = 60  # With fewer sentences than this, two in a row are also used as one.
LONGEST_AIM = 20  # Longer lines break more often, so even a wordy voice aims for no more words.
_WITHOUT_CRITIC = 4  # A sample that is not in English is this many times as large.
_FRUITLESS_SAMPLES = 4
_BEST_SHARE = 5  # Of a sample's splices, one in this many is tried before a new sample is drawn.
_TOPIC_SENTENCES = 15
_TOPIC_WORDS, _TOPIC_CANDIDATES, _SMALL_TALK = 3, 10, 200


class Composer:
    def __init__(
        self,
        voice: Voice,
        options: LineOptions,
        tidy: Callable[[list[str]], list[str]],
        random: Random,
    ) -> None:
        """`tidy` may trim each sentence before it is used."""
        self._voice, self._options, self._tidy, self._random = voice, options, tidy, random
        self._generator = np.random.default_rng(random.getrandbits(64))
        self._answered = clean(options.answering).split()
        self._answered_text = f" {' '.join(bare_words(self._answered))} "

    def drafts(self, recent: set[int], count: int = 1) -> Iterator[Draft]:
        """Good lines that are not recent, the best first, and then the good ones that are."""
        scale = min(1 + count // 50, LARGEST_SAMPLE)
        seen: set[int] = set()
        old: list[Draft] = []
        fruitless = 0
        while fruitless < _FRUITLESS_SAMPLES and len(seen) < 100 + 20 * count:
            fruitless += 1
            for draft in self._from_a_sample(recent, max(scale, fruitless)):
                if (key := digest(draft.text)) in seen:
                    continue
                seen.add(key)
                if key in recent:
                    old.append(draft)
                else:
                    fruitless = 0
                    yield draft
        if not self._options.only_good:
            self._random.shuffle(old)
            yield from old

    def _from_a_sample(self, recent: set[int], scale: int) -> Iterator[Draft]:
        sample = Sample(self._voice, self._random, self._usable)
        topic = self._topic(sample, scale)
        sample.fill(sample.size + SAMPLE_WORDS * scale)
        words = (word for sentence in sample.sentences for word in sentence.words)
        in_english = load_critic().can_read(list(islice(words, SAMPLE_WORDS)))
        if not in_english:
            # Without the critic only a long match shows that a turn is smooth, and those are rare.
            sample.fill(_WITHOUT_CRITIC * sample.size, partners=True)
        if sample.is_whole and len(sample.sentences) < SMALL_VOICE:
            sample.add_pairs()
        if not sample.sentences:
            return
        tokens = Tokens(sample.sentences)
        splices = self._allowed(tokens, scale)
        least = SURELY_SOUND if self._options.only_good else SOUND_ENOUGH
        criteria = Criteria(topic, self._usual_length(sample), least, recent, in_english)
        ranked = rank(tokens, splices, criteria, self._generator)
        tried = None if sample.is_whole else max(50, len(splices.head) // _BEST_SHARE)
        places = (
            array[:tried].tolist()
            for half in (ranked.head, ranked.tail)
            for array in (tokens.sentence[half], tokens.before[half])
        )
        for first, leaves, second, joins in zip(*places, strict=True):
            if draft := self._draft(
                sample.sentences[first], leaves, sample.sentences[second], joins
            ):
                yield draft

    def _allowed(self, tokens: Tokens, scale: int) -> Splices:
        """Those that are short enough, and in a blend have a half from each of two voices."""
        splices = find_splices(tokens, SAMPLE_SPLICES * scale * scale, self._generator)
        head, tail = splices.head, splices.tail
        # A token that is glued to the last has a mark to lose, and no space before it.
        ends = np.cumsum([0, *(len(w) + (-1 if w[0] == GLUE else 1) for w in tokens.words)])
        chars = (
            ends[head + 1] - ends[tokens.first[head]] + ends[tokens.last[tail] + 1] - ends[tail + 1]
        )
        fits = chars <= self._options.room + 1
        mixes = (tokens.speaker[head] != tokens.speaker[tail]) | (len(self._voice.speakers) == 1)
        return splices.where(fits & mixes)

    def _draft(self, first: Sentence, leaves: int, second: Sentence, joins: int) -> Draft | None:
        tokens = first.words[:leaves] + second.words[joins:]
        words = bare_words(tokens)
        if has_loop(words) or trails_off(tokens[-1]):
            return None
        drawn_on = first.message, second.message
        if not (self._options.allow_copies or is_new(words, self._voice, drawn_on, leaves)):
            return None
        return Draft(balance(join(tokens)), (first, second))

    def _usable(self, sentence: list[str]) -> list[str]:
        """An answer never draws on the message that it answers, or the asker could dictate it."""
        if self._answered and f" {' '.join(bare_words(sentence))} " in self._answered_text:
            return []
        return self._tidy(sentence)

    def _topic(self, sample: Sample, scale: int) -> Topic:
        """Start the sample with sentences on the topic, if there is one."""
        most = _TOPIC_SENTENCES * scale
        if about := clean(self._options.about).split():
            sample.add_with(about, most)
            return Topic([about], required=True)
        known = ([word] for word in self._telling_words() if sample.add_with([word], most // 3))
        return Topic(list(islice(known, _TOPIC_WORDS)), required=self._options.only_good)

    def _telling_words(self) -> list[str]:
        """The words of the message being answered that say most about its topic: the rarest."""
        rank_of = load_critic().encoder.words.rank
        rarity = {word: rank_of(word) or 1000 * len(word) for word in bare_words(self._answered)}
        telling = [word for word in rarity if rarity[word] > _SMALL_TALK and not word.isdigit()]
        return sorted(telling, key=rarity.__getitem__, reverse=True)[:_TOPIC_CANDIDATES]

    def _usual_length(self, sample: Sample) -> float:
        lengths = [length for length in sample.message_lengths if length >= MIN_WORDS]
        return min(median(lengths or [MIN_WORDS]), LONGEST_AIM)


def trails_off(word: str) -> bool:
    """Whether a line ends as a message does that led up to a link or code. An :emoji: does not."""
    return word[-1] in ":,;" and word[-2:-1].isalnum() and word.count(":") < 2
