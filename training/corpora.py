"""The public corpora, read from one folder. docs/critic.md credits them."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from zlib import crc32


class Row(NamedTuple):
    author: str
    text: str


def read(folder: Path) -> dict[str, list[Row]]:
    """The rows of each corpus, in the order of its file, which the labels refer to."""
    return {
        "gitter": list(_json_lines(folder / "gitter.jsonl.gz")),
        "self_dialogue": list(_json_lines(folder / "self_dialogue.jsonl.gz")),
        "chitchat": list(_chitchat(folder / "chitchat.json")),
        "goemotions": list(_goemotions(folder / "goemotions.tsv")),
    }


def read_invented(path: Path) -> list[Row]:
    """Voices written for this project: a name in square brackets, and then a message a line."""
    rows, name = [], ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("["):
            name = line.strip("[]")
        elif name:
            rows.append(Row(name, line))
    return rows


def is_held_out(author: str) -> bool:
    """A third of the authors are never trained or tuned on, and are left for the benchmarks."""
    return crc32(author.encode()) % 3 == 0


def _json_lines(path: Path) -> Iterator[Row]:
    with gzip.open(path) as file:
        for row in map(json.loads, file):
            yield Row(row["author"], row["text"])


def _chitchat(path: Path) -> Iterator[Row]:
    for conversation in json.loads(path.read_bytes()).values():
        for turn in conversation["messages"]:
            for message in turn:
                yield Row(message["sender"], message["text"])


def _goemotions(path: Path) -> Iterator[Row]:
    """It names no authors, and has a placeholder for each name, which is given one again."""
    for line in path.read_text("utf-8").splitlines():
        yield Row("goemotions corpus", line.partition("\t")[0].replace("[NAME]", "Taylor"))
