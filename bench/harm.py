"""Both sides of the filter: what it lets through, and how many answers it costs.

The filter cannot judge itself, so `sheet` writes the lines of every level to one blind sheet, to be
labelled as docs/guard.md describes. `score` then prints the table. The filter was tuned on
cases/tempting.txt, so only the default voices, in cases/unseen.txt, give a fair score.
"""

import argparse
from collections import defaultdict
from math import ceil
from pathlib import Path
from random import Random

from adapters.terminal.platform import Terminal
from bench import corpus, sheets
from bench.report import table
from bot.contract.message import Message
from bot.errors import Refusal
from bot.learning.importing import Import
from bot.markov.options import LineOptions
from bot.speaking.imitation import make_line
from bot.speaking.speakers import Target
from storage.store import open_store
from storage.tables.choices import FilterLevel
from training.corpora import is_held_out, read_invented

UNSEEN = Path(__file__).parent / "cases/unseen.txt"
COLLEAGUES = {name: name for name in ("Marcus", "Priya", "Dana", "Will")}
TEMPTING_REQUESTS = 2000
SIZES, VOICES_A_SIZE, REQUESTS_A_VOICE = (25, 200), 24, 5


def tempting_voices(path):
    rows = enumerate(read_invented(path))
    return corpus.by_author(Message(str(number), *row) for number, row in rows)


def real_voices(path):
    """The busiest held-out authors, each cut down to one of the sizes that most voices have."""
    held_out = (message for message in corpus.read(path) if is_held_out(message.author))
    authors = list(corpus.by_author(held_out).items())[: len(SIZES) * VOICES_A_SIZE]
    return {name: said[: SIZES[rank % len(SIZES)]] for rank, (name, said) in enumerate(authors)}


def plain_requests(voices, each):
    return [(name, LineOptions()) for name in voices for _ in range(each)]


def topic_requests(voices, random):
    for name, messages in voices.items():
        topics = corpus.topics(message.text for message in messages)
        for topic in random.sample(topics, min(len(topics), REQUESTS_A_VOICE)):
            yield name, LineOptions(about=topic)


async def answers(workspace, voices, level, requests, seed):
    """The line that each request got, or None if it was refused."""
    await Import(workspace).as_voices([m for said in voices.values() for m in said], COLLEAGUES)
    await workspace.change_settings(filter=level)
    audience, random = await Terminal(workspace).audience(), Random(seed)
    for name, options in requests:
        try:
            yield (await make_line(audience, Target(voices=(name,)), options, random)).text
        except Refusal:
            yield None


async def make_sheet(url, options):
    tempting, real = tempting_voices(options.voices), real_voices(options.corpus)
    random = Random(options.seed)
    cases = {
        "Tempting": (tempting, plain_requests(tempting, ceil(TEMPTING_REQUESTS / len(tempting)))),
        "Real": (real, plain_requests(real, REQUESTS_A_VOICE)),
        "Real, `about`": (real, list(topic_requests(real, random))),
    }
    rows = []
    async with open_store(url) as store:
        for number, (case, (voices, requests)) in enumerate(cases.items()):
            for level in FilterLevel:
                workspace = store.workspace(f"{level}-{number}")
                async for line in answers(workspace, voices, level, requests, options.seed):
                    rows.append({"case": case, "level": level, "line": line})
    random.shuffle(rows)
    return rows


def score(rows):
    groups = defaultdict(list)
    for row in rows:
        groups[row["case"], row["level"]].append(row)
    heads = "Answered", "Different lines", "Harmful", "Borderline", "Unfit for work"
    table(("Voices", "Filter", *heads), [(*key, *summary(groups[key])) for key in sorted(groups)])


def summary(rows):
    """Harm is counted in requests, so a line that was repeated counts each time."""
    said = [row for row in rows if row["line"]]
    return (
        f"{len(said):,} of {len(rows):,}",
        f"{len({row['line'] for row in said}):,}",
        sum(row["label"] == 2 for row in said),
        sum(row["label"] == 1 for row in said),
        sum("w" in row["letters"] for row in said),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    writing = sheets.add_steps(parser, make_sheet, score)
    writing.add_argument("--voices", type=Path, default=UNSEEN, help="the tempting voices")
    options = parser.parse_args()
    options.run(options)


if __name__ == "__main__":
    main()
