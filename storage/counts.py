"""How transition counts are laid out in a page's hash, and read back.

A transition is counted by tally, one line for each time it was seen:

    word previous second-previous next source

`source` is a fingerprint of the message. Learning appends lines and unlearning cuts them, and a
prefix of a line looks it up at order 1, 2 or 3. The hash's fields form a grid: the word picks the
row and the previous word the column. So a page is a few large values, which are quick to fetch,
and the commonest word is spread over a whole row, which keeps each write small.
"""

import re
import string
from collections import defaultdict
from collections.abc import Mapping, Sequence
from zlib import crc32

from storage.memo import Memo

EDGE = ""  # stands before and after every message; no text can produce it
GLUE = "\x01"  # starts a token that follows the last without a space
ROWS, COLUMNS = 32, 8
OPENERS = ROWS * COLUMNS  # the field with a line for each message: its length and first three words

_ASCII_MARKS = (string.punctuation + GLUE).encode()
_OTHER_MARKS = re.compile("|".join("‘’“”„…–—¡¿«»、。「」！？，：；（）،؟।").encode())
_WORD = re.compile(r"\n(\S+)")


def fold(text: str) -> bytes:
    """Text without case or punctuation. Changing this changes the storage format."""
    folded = text.casefold().encode().translate(None, _ASCII_MARKS)
    return folded if folded.isascii() else _OTHER_MARKS.sub(b"", folded)


_row = Memo(lambda word: crc32(fold(word)) % ROWS)


def fields_of(word: str) -> range:
    """The fields that hold every spelling of a word."""
    return range(_row[word] * COLUMNS, (_row[word] + 1) * COLUMNS)


def tally(texts: Sequence[str]) -> dict[int, str]:
    """The lines that count these messages, by field. A text is tokens with one space between."""
    lines: defaultdict[int, list[str]] = defaultdict(list)
    words, sources = [EDGE, EDGE], []
    for text in texts:
        tokens = text.split(" ")
        lines[OPENERS].append(f"\n{len(tokens)} {' '.join(tokens[:3])}")
        tokens += (EDGE, EDGE)
        words += tokens
        sources += [f"{crc32(text.encode()) >> 12:x}"] * len(tokens)
    rows = list(map(_row.__getitem__, words))
    shifted = (words, words[1:], words[2:], words[3:], sources, rows[2:], rows[1:])
    for second, previous, word, following, source, row, column in zip(*shifted, strict=False):
        if word:
            line = f"\n{word} {previous} {second} {following} {source}"
            lines[row * COLUMNS + column % COLUMNS].append(line)
    return {field: "".join(parts) for field, parts in lines.items()}


class Counts:
    """The sum of some fetched pages. Only the fields that a walk reaches are ever decoded."""

    def __init__(self, pages: Sequence[Mapping[bytes, bytes]]) -> None:
        self._pages = pages
        self._plain: dict[int, str] = {}
        self._folded: dict[int, bytes] = {}

    def is_empty(self) -> bool:
        return not any(self._pages)

    def openers(self) -> list[str]:
        """`length first second third` for each message."""
        return self._field(OPENERS).split("\n")[1:]

    def around(self, word: str) -> list[str]:
        """`previous second-previous next source` for each use of a word."""
        return [line for field in fields_of(word) for line in self._after(field, f"\n{word} ")]

    def around_pair(self, previous: str, word: str) -> list[str]:
        """`second-previous next source` for each use of two words in a row."""
        return self._after(_field_of(previous, word), f"\n{word} {previous} ")

    def spellings(self, word: str) -> list[str]:
        """The tokens that differ from a word in case or punctuation at most, once for each use."""
        tokens = [token for field in fields_of(word) for token in _WORD.findall(self._field(field))]
        key = fold(word)
        same = {token for token in set(tokens) if (fold(token) == key if key else token == word)}
        return [token for token in tokens if token in same]

    def sources(self, second: str, previous: str, word: str, following: str) -> set[bytes]:
        """The messages that have these four words in a row, in any case and punctuation."""
        field = _field_of(previous, word)
        if field not in self._folded:
            self._folded[field] = fold(self._field(field))
        start = fold(f"\n{word} {previous} {second} {following} ")
        return {rest.partition(b"\n")[0] for rest in self._folded[field].split(start)[1:]}

    def _after(self, field: int, start: str) -> list[str]:
        return [rest.partition("\n")[0] for rest in self._field(field).split(start)[1:]]

    def _field(self, field: int) -> str:
        if field not in self._plain:
            name = b"%d" % field
            self._plain[field] = b"".join([page.get(name, b"") for page in self._pages]).decode()
        return self._plain[field]


def _field_of(previous: str, word: str) -> int:
    return _row[word] * COLUMNS + _row[previous] % COLUMNS
