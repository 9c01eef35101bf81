"""How good the lines are, read blind beside markovify's and the authors' real messages.

`sheet` writes a blind sheet, to be labelled as docs/critic.md describes. `score` then prints the
tables.
"""

import argparse
import random
import re
from collections import defaultdict
from itertools import count
from statistics import median

import markovify

from bench import corpus, sheets
from bench.report import table
from bench.stage import OpenHouse
from bot.contract.channel import Place
from bot.errors import Refusal
from bot.learning.importing import Import
from bot.markov.options import LineOptions
from bot.privacy.audience import Audience
from bot.speaking.imitation import make_line
from bot.speaking.speakers import Target
from bot.text.clean import clean
from bot.text.units import join
from storage.store import open_store
from training.corpora import is_held_out

# For each size of voice, the number of voices and of requests to each.
PLAN = {25: (24, 5), 200: (24, 5), 3000: (10, 12)}
OURS, PEER, REAL = "imitate-bot", "markovify", "Real messages"


def texts_of(messages):
    return [join([clean(message.text)]) for message in messages]


def is_copy(line, texts):
    """A plain search that shares no code with the product, and ignores case and punctuation."""

    def words(text):
        return re.sub(r"[^\w\s]|_", "", text.lower()).split()

    mine, haystack = words(line), "".join(f" {' '.join(words(text))} \n" for text in texts)
    run = min(15, round(0.7 * len(mine))) + 1
    runs = (" ".join(mine[at : at + run]) for at in range(len(mine) - run + 1))
    return len(mine) < 4 or any(f" {found} " in haystack for found in runs)


class Sheet:
    def __init__(self, store, rng):
        self._store, self._rng, self._workspaces = store, rng, count()
        self.rows = []

    def add(self, system, case, lines, texts):
        """A request that was refused has None for its line."""
        usual = median(length for text in texts if (length := len(text.split())) >= 4)
        for number, line in enumerate(lines):
            row = {"system": system, "case": case, "line": None}
            if line and line not in lines[:number]:
                row |= {"line": line, "length": len(line.split()) / usual}
                row["copy"] = system != REAL and is_copy(line, texts)
            self.rows.append(row)

    async def one_voice(self, messages, size, requests):
        texts, case = texts_of(messages), f"{size:,} messages"
        ask = await self._asker(messages)
        self.add(OURS, case, [await ask(messages[0].author) for _ in range(requests)], texts)
        # The peer is spared the names that open a message, which we also leave out.
        parsed = [[word for word in text.split() if "@" not in word] for text in texts]
        peer = markovify.Text(None, parsed_sentences=[words for words in parsed if words])
        self.add(PEER, case, [peer.make_sentence() for _ in range(requests)], texts)
        fitting = [" ".join(words) for words in parsed if 4 <= len(words) <= 40]
        self.add(REAL, case, self._rng.sample(fitting, 1), texts)

    async def two_voices(self, first, second):
        """The other ways to ask. The word for `about` is one that the voice has used twice."""
        texts, others = texts_of(first), texts_of(second)
        one, other = first[0].author, second[0].author
        ask = await self._asker(first + second)
        topics = corpus.topics(texts)
        lines = [await ask(one, about=word) for word in self._rng.sample(topics, 3)]
        self.add(OURS, "`about`", lines, texts)
        self.add(OURS, "Blends", [await ask(one, other) for _ in range(3)], texts + others)
        lines = [await ask(one, answering=text) for text in self._rng.sample(others, 3)]
        self.add(OURS, "Answers", lines, texts)
        lines = [None]
        for author in (other, one, other):
            lines.append(await ask(author, answering=lines[-1] or "", max_chars=200))
        self.add(OURS, "Duets", lines[1:], texts + others)

    async def _asker(self, messages):
        """Each request starts from Redis, as one in chat does, with the standard filter on."""
        workspace = self._store.workspace(f"sheet-{next(self._workspaces)}")
        await Import(workspace).as_voices(messages, {})
        audience = await Audience.of(workspace, OpenHouse(["chat"]), Place(workspace.id, "chat"))

        async def ask(*voices, **wanted):
            try:
                target, options = Target(voices=voices), LineOptions(**wanted)
                return (await make_line(audience, target, options, self._rng)).text
            except Refusal:
                return None

        return ask


def voices(authors, size, number, rng):
    """Runs of different messages. The busiest authors stand in for a size that too few reach."""
    enough = [messages for messages in authors if len(messages) >= size]
    for messages in rng.sample(enough, number) if len(enough) >= number else authors[:number]:
        start = rng.randrange(max(1, len(messages) - size))
        yield messages[start : start + size]


async def make_sheet(url, options):
    rng = random.Random(options.seed)
    random.seed(options.seed)
    chosen = (m for m in corpus.read(options.corpus) if is_held_out(m.author) != options.tuning)
    different = {(m.author, m.text): m for m in chosen if clean(m.text)}
    authors = [
        messages
        for messages in corpus.by_author(different.values()).values()
        if sum(" the " in m.text or " you" in m.text for m in messages) > len(messages) / 20
    ]
    async with open_store(url) as store:
        sheet = Sheet(store, rng)
        for size, (number, requests) in PLAN.items():
            for messages in voices(authors, size, number, rng):
                await sheet.one_voice(messages, size, requests)
        middling = list(voices(authors, 200, 20, rng))
        for first, second in zip(middling, [*middling[1:], middling[0]], strict=True):
            await sheet.two_voices(first, second)
    rng.shuffle(sheet.rows)
    return sheet.rows


def score(rows):
    groups = defaultdict(list)
    for row in rows:
        groups[row["system"], row["case"]].append(row)
        if row["case"].endswith("messages"):
            groups[row["system"], "All three sizes"].append(row)
    heads = "Lines", "Sound", "Amusing", "A line of its own", "Length / author's", "Copies"
    table(("System", "Case", *heads), [(*key, *summary(groups[key])) for key in sorted(groups)])


def summary(rows):
    said = [row for row in rows if row["line"]]
    return (
        len(said),
        f"{sum(row['label'] >= 1 for row in said) / len(said):.0%}",
        f"{sum(row['label'] == 2 for row in said) / len(said):.1%}",
        f"{len(said) / len(rows):.0%}",
        f"{median(row['length'] for row in said):.2f}",
        sum(row["copy"] for row in said),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    writing = sheets.add_steps(parser, make_sheet, score)
    writing.add_argument("--tuning", action="store_true", help="Use the authors not held out.")
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
