"""The files in a folder or a ZIP."""

import os
import stat
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from adapters.files.stream import Gunzipped, Stream, check_expansion, check_unpacked
from bot.errors import Refusal

TEXT_SUFFIXES = (".jsonl", ".ndjson", ".json", ".csv", ".tsv", ".txt", ".text", ".md", ".log")
BINARY_SUFFIXES = (".zip", ".db", ".sqlite")


@dataclass(frozen=True)
class Entry:
    name: PurePath
    size: int  # 0 if unknown
    opener: Callable[[], IO[bytes]]
    path: Path | None = None
    wanted: bool = True  # false if its name shows that it is not chat

    @contextmanager
    def open(self) -> Iterator[Stream]:
        with _explained(self.name):
            raw = self.opener()
        with raw:
            stream = Stream(str(self.name), raw, self.size, self.path)
            yield Gunzipped(stream) if stream.head.startswith(b"\x1f\x8b") else stream


def standard_input() -> Entry:
    status = os.fstat(sys.stdin.fileno())
    size = status.st_size if stat.S_ISREG(status.st_mode) else 0
    return Entry(PurePath("standard input"), size, lambda: sys.stdin.buffer)


def file(path: Path, wanted: bool = True) -> Entry:
    with _explained(path):
        size, regular = path.stat().st_size, path.is_file()
    return Entry(path, size, lambda: path.open("rb"), path if regular else None, wanted)


def in_folder(folder: Path) -> list[Entry]:
    def fail(error: OSError) -> None:
        raise error

    with _explained(folder):
        paths = sorted(
            Path(parent, name)
            for parent, _, names in os.walk(folder, onerror=fail)
            for name in names
        )
    suffixes = TEXT_SUFFIXES + BINARY_SUFFIXES
    return [
        file(path, _wanted(path.relative_to(folder), suffixes)) for path in paths if path.is_file()
    ]


@contextmanager
def in_zip(stream: Stream) -> Iterator[list[Entry]]:
    with stream.on_disk() as path:
        with _explained(PurePath(stream.name)):
            # Slack and macOS write UTF-8 names without the flag that says so.
            archive = ZipFile(path, metadata_encoding="utf-8")
        with archive:
            infos = sorted(archive.infolist(), key=lambda info: info.filename)
            entries = [_zipped(stream, archive, info) for info in infos if not info.is_dir()]
            # zipfile never gives more than the declared size, so these can be trusted.
            size = sum(entry.size for entry in entries if entry.wanted)
            check_unpacked(stream.name, size)
            check_expansion(stream.name, path.stat().st_size, size)
            yield entries


def _zipped(stream: Stream, archive: ZipFile, info: ZipInfo) -> Entry:
    inner = PurePath(info.filename.replace("\\", "/").lstrip("/"))
    # A gzip inside would multiply the limit on expansion.
    wanted = _wanted(inner, TEXT_SUFFIXES) and inner.suffix.lower() != ".gz"
    if wanted and (info.flag_bits & 1 or info.compress_type not in (ZIP_STORED, ZIP_DEFLATED)):
        raise Refusal(
            f"{stream.name} has a password or an unusual compression, "
            "so unpack it yourself and import the folder."
        )
    return Entry(stream.name / inner, info.file_size, partial(archive.open, info), None, wanted)


def _wanted(name: PurePath, suffixes: tuple[str, ...]) -> bool:
    hidden = any(part.startswith((".", "__MACOSX")) for part in name.parts)
    return not hidden and name.name.lower().removesuffix(".gz").endswith(suffixes)


@contextmanager
def _explained(name: PurePath) -> Iterator[None]:
    try:
        yield
    except (BadZipFile, UnicodeError, NotImplementedError):
        raise Refusal(f"{name} is a cut-off or damaged ZIP, so download it again.") from None
    except OSError as error:
        if isinstance(error, PermissionError) and {"Messages", "chat.db"} & set(name.parts):
            raise Refusal(
                f"{name} may not be read: turn on your terminal in System Settings > "
                "Privacy & Security > Full Disk Access, then open it again."
            ) from None
        raise Refusal(f"{name} cannot be read ({error.strerror}), so check the path.") from None
