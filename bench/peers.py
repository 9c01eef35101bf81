"""The peers, as their users would write them. `python -m bench.peers JOB ...` runs one."""

import json
import sys
import tracemalloc
from collections import defaultdict
from pathlib import Path

import markovify

from bench.corpus import rows


async def hincrby(redis, author, text):
    """hubot-markov's layout: a hash for each two-word state, forward and in reverse."""
    pipeline = redis.pipeline(transaction=False)
    for direction, words in (("forward", text.split()), ("reverse", text.split()[::-1])):
        padded = ["", "", *words, ""]
        for first, second, third in zip(padded, padded[1:], padded[2:], strict=False):
            pipeline.hincrby(f"{direction}:{author}:{first} {second}", third, 1)
    await pipeline.execute()


def models(corpus):
    """One for each author. They are given words, which spares markovify its sentence splitting."""
    sentences = defaultdict(list)
    for row in rows(corpus):
        if words := row["text"].split():
            sentences[str(row["author"])].append(words)
    for author, parsed in sentences.items():
        yield author, markovify.Text(None, parsed_sentences=parsed)


def model_file(folder, author):
    return Path(folder, f"{author.encode().hex()[:200]}.json")


def first_line(folder, author):
    return markovify.Text.from_json(model_file(folder, author).read_text()).make_sentence()


def build(corpus, folder):
    for author, model in models(corpus):
        model_file(folder, author).write_text(model.to_json())


def say(folder, author, count):
    model = markovify.Text.from_json(model_file(folder, author).read_text()).compile(inplace=True)
    for _ in range(int(count)):
        print(model.make_sentence())


def memory(corpus):
    tracemalloc.start()
    held = dict(models(corpus))
    print(json.dumps({"models": len(held), "bytes": tracemalloc.get_traced_memory()[0]}))


if __name__ == "__main__":
    {"build": build, "say": say, "memory": memory}[sys.argv[1]](*sys.argv[2:])
