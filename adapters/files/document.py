"""One large JSON document, read a piece at a time."""

from collections.abc import Iterator
from typing import Any

from adapters.files.stream import MAX_LINE, Stream
from bot.errors import Refusal

MAX_DEPTH = 64


def members(stream: Stream) -> Iterator[tuple[str, Any]]:
    """The top-level object's keys and values, with an array's items given one by one.

    The items of a top-level array have the key "".
    """
    import ijson

    parser = _Parser(stream)
    try:
        yield from parser.members(ijson.basic_parse(parser, use_float=True))
    except (ijson.JSONError, UnicodeError) as error:
        if "premature EOF" in str(error):
            raise stream.cut_off(f"line {parser.line}") from None
        raise Refusal(
            f"{stream.name}, {parser.place}: not valid JSON, so export it again."
        ) from None


Events = Iterator[tuple[str, Any]]


class _Parser:
    """Builds values itself, since ijson's builder limits neither their size nor their depth."""

    def __init__(self, stream: Stream) -> None:
        self._stream = stream
        self._blocks = stream.json_blocks()
        self._pending = 0  # bytes read since the last whole value
        self._entries = 0
        self.line = 1

    @property
    def place(self) -> str:
        return f"entry {self._entries + 1}"

    def read(self, size: int) -> bytes:
        if self._pending > MAX_LINE:
            raise self._stream.too_long(self.place)
        block = next(self._blocks, b"") if size else b""
        self._pending += len(block)
        self.line += block.count(b"\n")
        return block

    def members(self, events: Events) -> Iterator[tuple[str, Any]]:
        key, started, in_array = "", False, False
        for kind, value in events:
            if kind == "map_key":
                key = value
            elif kind == "start_array" and not in_array:
                in_array = True
            elif kind in ("end_array", "end_map"):
                in_array = False
            elif started:
                yield key, self._value(kind, value, events, 1)
                self._pending = 0
                self._entries += in_array
            started = True

    def _value(self, kind: str, value: Any, events: Events, depth: int) -> Any:
        if kind not in ("start_map", "start_array"):
            return value
        if depth > MAX_DEPTH:
            raise Refusal(
                f"{self._stream.name}, {self.place}: nested past the limit of {MAX_DEPTH} levels, "
                "so check that it is the right file."
            )
        items = []
        for inner, item in events:
            if inner in ("end_map", "end_array"):
                break
            items.append(self._value(inner, item, events, depth + 1))
        return dict(zip(items[::2], items[1::2], strict=True)) if kind == "start_map" else items
