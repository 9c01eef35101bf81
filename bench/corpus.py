"""A corpus of chat: JSON Lines with `author` and `text`, and optionally `channel`."""

import gzip
import json
import re
from collections import Counter, defaultdict
from pathlib import Path


def rows(path):
    with (gzip.open if str(path).endswith(".gz") else open)(Path(path), "rb") as file:
        for line in file:
            if line.strip() and (row := json.loads(line)).get("text"):
                yield row


def read(path):
    from bot.contract.message import (
        Message,  # not at the top, so that a peer's process does not pay for it
    )

    return [
        Message(str(number), str(row["author"]), row["text"], str(row.get("channel", "general")))
        for number, row in enumerate(rows(path))
    ]


def topics(texts):
    """Words to ask `about`: the longer ones that the texts have at least twice."""
    uses = Counter(re.findall(r"\b[a-z]{5,}\b", " ".join(texts)))
    return sorted(word for word, count in uses.items() if count > 1)


def by_author(messages):
    """The busiest first."""
    authors = defaultdict(list)
    for message in messages:
        authors[message.author].append(message)
    return dict(sorted(authors.items(), key=lambda item: -len(item[1])))
