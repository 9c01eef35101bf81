"""From the paths that the operator gave to the sources in them."""

import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from adapters.files import jsonl
from adapters.files.source import ReadOptions, Source
from adapters.files.stream import Gunzipped, Stream

FORMATS = ("jsonl", "csv", "tsv", "slack", "discord", "whatsapp", "imessage", "prose", "lines")


def sources(paths: Sequence[Path], options: ReadOptions) -> Iterator[Source]:
    """Read each source before taking the next, which closes it."""
    for path in paths:
        with sys.stdin.buffer if str(path) == "-" else path.open("rb") as raw:
            stream = Stream(str(path), raw, 0 if str(path) == "-" else path.stat().st_size)
            if stream.head.startswith(b"\x1f\x8b"):
                stream = Gunzipped(stream)
            source = Source(stream.name, "jsonl", options, stream.progress)
            source.messages = jsonl.read(stream, source)
            yield source
