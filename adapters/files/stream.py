"""A file's bytes, read once from start to end, within the limits."""

import codecs
import gzip
import io
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Protocol
from zipfile import BadZipFile

from bot.errors import Refusal

MIB = 1 << 20
BLOCK = 1 << 17
HEAD = MIB
MAX_LINE = MIB
MAX_RATIO = 200
RATIO_FROM = 16 * MIB  # below this, any ratio is harmless
MAX_UNPACKED = 4 << 30


class Readable(Protocol):
    def read(self, size: int, /) -> bytes: ...


class Stream:
    """`head` is the start, which shows the format and encoding. Reading still starts at 0."""

    def __init__(self, name: str, raw: Readable, size: int, path: Path | None = None) -> None:
        self.name = name
        self.path = path  # if the bytes are those of a file on disk
        self.position = 0
        self._raw = raw
        self._size = size
        self.head = self._fetch(HEAD)

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    def progress(self) -> float:
        return min(1.0, self.position / self._size) if self._size else 0.0

    def read(self, size: int = BLOCK, /) -> bytes:
        data = self.head[self.position : self.position + size] or self._fetch(size)
        self.position += len(data)
        return data

    def seek(self, offset: int, /) -> int:
        """gzip's file protocol asks for this, but calls it only to rewind."""
        raise io.UnsupportedOperation

    @cached_property
    def preview(self) -> list[str]:
        """The first lines, or none if this is not text."""
        text = self.head[:BLOCK].decode(self._encoding, "replace")
        if text.count("\0") + text.count("\ufffd") > len(text) / 10:
            return []
        return io.StringIO(text.replace("\ufeff", ""), newline=None).readlines()

    @cached_property
    def json_head(self) -> str:
        return self.head[:BLOCK].decode(json.detect_encoding(self.head), "replace").lstrip()

    def json_blocks(self) -> Iterator[bytes]:
        """The bytes as UTF-8 without a BOM."""
        blocks = iter(self.read, b"")
        if (encoding := json.detect_encoding(self.head)) == "utf-8":
            return blocks
        return (text.encode() for text in codecs.iterdecode(blocks, encoding, "replace"))

    def lines(self) -> Iterator[str]:
        """The text's lines. Each ends in a plain newline, except perhaps the last."""
        text = io.TextIOWrapper(io.BufferedReader(_Raw(self)), self._encoding, "replace")
        for number, line in enumerate(iter(partial(text.readline, MAX_LINE + 1), ""), start=1):
            if len(line) > MAX_LINE:
                raise self.too_long(f"line {number}")
            yield line.replace("\0", " ")

    @contextmanager
    def on_disk(self) -> Iterator[Path]:
        """For the formats that cannot be read in order. A pipe is copied to a private folder."""
        if self.path:
            yield self.path
            return
        with TemporaryDirectory() as folder:
            path = Path(folder, "copy")
            with path.open("wb") as copy:
                for block in iter(self.read, b""):
                    check_unpacked(self.name, self.position)
                    copy.write(block)
            yield path

    def too_long(self, place: str) -> Refusal:
        return Refusal(
            f"{self.name}, {place}: longer than the limit of {MAX_LINE // MIB} MiB, "
            "so shorten or remove it."
        )

    def cut_off(self, place: str) -> Refusal:
        return Refusal(f"{self.name} is cut off at {place}, so export or copy it again.")

    @cached_property
    def _encoding(self) -> str:
        import chardet

        era = chardet.EncodingEra.MODERN_WEB
        found = chardet.detect(self.head, encoding_era=era, max_bytes=HEAD)["encoding"]
        return "utf-8" if found in ("ascii", None) else str(found)

    def _fetch(self, size: int) -> bytes:
        try:
            return self._raw.read(size)
        except EOFError:
            raise self.cut_off(f"or after byte {self.position:,} of its contents") from None
        except (OSError, zlib.error, BadZipFile) as error:
            raise Refusal(
                f"{self.name} is damaged after byte {self.position:,} ({error}), so copy it again."
            ) from None


class _Raw(io.RawIOBase):
    def __init__(self, stream: Stream) -> None:
        self._stream = stream

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any, /) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


class Gunzipped(Stream):
    def __init__(self, packed: Stream) -> None:
        self._packed = packed
        super().__init__(packed.name, gzip.GzipFile(fileobj=packed, mode="rb"), 0)

    def progress(self) -> float:
        return self._packed.progress()

    def read(self, size: int = BLOCK, /) -> bytes:
        check_expansion(self.name, self._packed.position, self.position)
        return super().read(size)


def check_expansion(name: str, packed: int, unpacked: int) -> None:
    if unpacked > max(RATIO_FROM, packed * MAX_RATIO):
        raise Refusal(
            f"{name} expands past the limit of {MAX_RATIO} times its size, "
            "so unpack it yourself if you trust it."
        )


def check_unpacked(name: str, size: int) -> None:
    if size > MAX_UNPACKED:
        raise Refusal(
            f"{name} expands past the limit of {MAX_UNPACKED >> 30} GiB, "
            "so unpack it yourself and import it from disk."
        )
