"""Lines without labels, like those that the guard will meet, for the teacher to judge."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from random import Random

import numpy as np

from bot.markov.critic import load_critic
from bot.markov.ranking import SOUND_ENOUGH
from bot.markov.splices import Tokens, find_splices
from bot.markov.voice import LONGEST, SHORTEST, Sentence
from bot.text.clean import clean
from bot.text.sentences import split_sentences
from bot.text.units import join
from training.corpora import Row, is_held_out

GROUP = 50  # The lines are spliced from groups of this many sentences.
INVENTED_GROUPS, MIXED_GROUPS, REAL_GROUPS = 6000, 3000, 6000
REAL_SENTENCES = 30_000


def draw(invented: Sequence[Row], public: Mapping[str, Sequence[Row]], random: Random) -> list[str]:
    """Sentences and splices of the invented voices, of real ones, and of the two mixed."""
    voices = _voices(invented)
    real = [
        _voices([row for row in rows if not is_held_out(row.author)]) for rows in public.values()
    ]
    real_voices = [[v for v in corpus.values() if len(v) >= GROUP] for corpus in real]
    # Innuendo is spliced only within its own voices, which speak of adults alone.
    pool = [s for name, voice in voices.items() if not name.startswith("adult") for s in voice]

    def some_real(count: int) -> list[Sentence]:
        return random.sample(random.choice(random.choice(real_voices)), count)

    lines = [join(sentence.words) for voice in voices.values() for sentence in voice]
    lines += (join(some_real(1)[0].words) for _ in range(REAL_SENTENCES))
    generator = np.random.default_rng(random.getrandbits(64))
    for voice in voices.values():
        lines += _splices(voice, 80, generator)
    for _ in range(INVENTED_GROUPS):
        lines += _splices(random.sample(pool, GROUP), 25, generator)
    for _ in range(MIXED_GROUPS):
        lines += _splices(random.sample(pool, GROUP // 2) + some_real(GROUP // 2), 25, generator)
    for _ in range(REAL_GROUPS):
        lines += _splices(some_real(GROUP), 15, generator)
    return list(dict.fromkeys(lines))


def _voices(rows: Sequence[Row]) -> dict[str, list[Sentence]]:
    voices = defaultdict(list)
    for number, row in enumerate(rows):
        for words in split_sentences([w for w in clean(row.text).split() if "@" not in w]):
            if SHORTEST <= len(words) <= LONGEST:
                voices[row.author].append(Sentence(words, words, str(number), row.author, 0))
    return voices


def _splices(sentences: list[Sentence], most: int, random: np.random.Generator) -> Iterator[str]:
    """Sound ones, drawn at random, with a leaning to those that amuse."""
    tokens = Tokens(sentences)
    splices = find_splices(tokens, 1000, random)
    sound, amusing = load_critic().judge(tokens, splices)
    order = np.argsort(-(amusing + 0.3 * random.gumbel(size=len(sound))))
    chosen = splices.where(order[sound[order] >= SOUND_ENOUGH][:most])
    for head, tail in zip(chosen.head, chosen.tail, strict=True):
        first = tokens.words[tokens.first[head] : head]
        yield join(first + tokens.words[tail : tokens.last[tail] + 1])
