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
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping, Sequence
from zlib import crc32

from storage.memo import Memo

EDGE = ""  # stands before and after every message; no text can produce it
GLUE = "\x01"  # starts a token that follows the last without a space
ROWS, COLUMNS = 32, 8
OPENERS = ROWS * COLUMNS  # the field with a line for each message: its length and first three words

_SCANS_A_SORT = 6
_ASCII_MARKS = (string.punctuation + GLUE).encode()
_OTHER_MARKS = re.compile("|".join("‘’“”„…–—¡¿«»、。「」！？，：；（）،؟।").encode())
_WORD = re.compile(r"\n(\S+)")


def fold(text: str) -> str:
    """Text without case or punctuation. Changing this changes the storage format."""
    folded = text.casefold().encode().translate(None, _ASCII_MARKS)
    return (folded if folded.isascii() else _OTHER_MARKS.sub(b"", folded)).decode()


_row = Memo(lambda word: crc32(fold(word).encode()) % ROWS)


def fields_of(word: str) -> range:
    """The fields that hold every spelling of a word."""
    return range(_row[word] * COLUMNS, (_row[word] + 1) * COLUMNS)


def tally(texts: Sequence[str]) -> dict[int, str]:
    """The lines that count these messages, by field. A text is tokens with one space between."""
    lines: defaultdict[int, list[str]] = defaultdict(list)
    for text in texts:
        tokens = text.split(" ")
        lines[OPENERS].append(f"\n{len(tokens)} {' '.join(tokens[:3])}")
        source = f"{crc32(text.encode()) >> 12:x}"
        second, previous, word, column = EDGE, EDGE, tokens[0], _row[EDGE]
        for following in (*tokens[1:], EDGE):
            row = _row[word]
            line = f"\n{word} {previous} {second} {following} {source}"
            lines[row * COLUMNS + column % COLUMNS].append(line)
            second, previous, word = previous, word, following
            column = row
    return {field: "".join(parts) for field, parts in lines.items()}


class Counts:
    """The sum of some fetched pages. Only the fields that a walk reaches are ever decoded."""

    def __init__(self, pages: Sequence[Mapping[bytes, bytes]]) -> None:
        self._pages = pages
        self._plain: dict[int, _Lines] = {}
        self._folded: dict[int, _Lines] = {}

    def is_empty(self) -> bool:
        return not any(self._pages)

    def openers(self) -> list[str]:
        """`length first second third` for each message."""
        return self._field(OPENERS).text.split("\n")[1:]

    def around(self, word: str) -> list[str]:
        """`previous second-previous next source` for each use of a word."""
        return [line for field in fields_of(word) for line in self._field(field).after(f"{word} ")]

    def around_pair(self, previous: str, word: str) -> list[str]:
        """`second-previous next source` for each use of two words in a row."""
        return self._field(_field_of(previous, word)).after(f"{word} {previous} ")

    def spellings(self, word: str) -> list[str]:
        """The tokens that differ from a word in case or punctuation at most, once for each use."""
        tokens = _WORD.findall("".join(self._field(field).text for field in fields_of(word)))
        key = fold(word)
        same = {token for token in set(tokens) if (fold(token) == key if key else token == word)}
        return [token for token in tokens if token in same]

    def sources(self, second: str, previous: str, word: str, following: str) -> list[str]:
        """The messages that have these four words in a row, in any case and punctuation."""
        field = _field_of(previous, word)
        if field not in self._folded:
            self._folded[field] = _Lines(fold(self._field(field).text))
        return self._folded[field].after(fold(f"{word} {previous} {second} {following} "))

    def _field(self, field: int) -> "_Lines":
        if field not in self._plain:
            name = b"%d" % field
            joined = b"".join([page.get(name, b"") for page in self._pages])
            self._plain[field] = _Lines(joined.decode())
        return self._plain[field]


class _Lines:
    """Lines looked up by prefix: by a scan for one reply, and sorted once that would have paid."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._scans_left = _SCANS_A_SORT
        self._sorted: list[str] = []

    def after(self, prefix: str) -> list[str]:
        """The rest of each line that has a prefix, which ends in a space."""
        if self._scans_left:
            self._scans_left -= 1
            return [rest.partition("\n")[0] for rest in self.text.split(f"\n{prefix}")[1:]]
        lines = self._sorted = self._sorted or sorted(self.text.split("\n"))
        start = bisect_left(lines, prefix)
        end = bisect_left(lines, prefix[:-1] + "!", start)  # the character after a space
        return [line[len(prefix) :] for line in lines[start:end]]


def _field_of(previous: str, word: str) -> int:
    return _row[word] * COLUMNS + _row[previous] % COLUMNS
