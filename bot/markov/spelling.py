"""What a network sees of a token: its bare word, its ending, its case and its punctuation."""

import re
from typing import NamedTuple
from zlib import crc32

from storage.tokens import GLUE

_ENDINGS = 1024
_CASES = 6
_LEADING = ("", '"', "(", "'", "*", ":", "#", "-")
_TRAILING = ("", ".", ",", "?", "!", "..", ":", ";", ")", '"', "'", "-", "*")
_PARTS = re.compile(r"([\W_]*)(.*?)([\W_]*)", re.DOTALL)
_PLAIN_MARKS = str.maketrans(
    {"’": "'", "‘": "'", "“": '"', "”": '"', "—": "-", "…": "..", GLUE: ""}
)

# The marks of all four kinds are numbered in one range, and each kind has a spare for the rest.
_FIRST_CASE = _ENDINGS
_FIRST_LEADING = _FIRST_CASE + _CASES
_FIRST_TRAILING = _FIRST_LEADING + len(_LEADING) + 1
MARKS = _FIRST_TRAILING + len(_TRAILING) + 1
LOWER_CASE, SYMBOLS = _FIRST_CASE, _FIRST_CASE + 5
NO_LEADING, NO_TRAILING = _FIRST_LEADING, _FIRST_TRAILING
QUESTION = _FIRST_TRAILING + _TRAILING.index("?")


class Spelling(NamedTuple):
    word: str
    ending: int
    case: int
    leading: int
    trailing: int


def spell(token: str) -> Spelling:
    leading, word, trailing = "", token, ""
    if not token.isalnum():
        plain = token.translate(_PLAIN_MARKS)
        leading, word, trailing = _split(plain)
    lower = word.lower()
    return Spelling(
        lower,
        crc32(lower[-3:].encode()) % _ENDINGS,
        _FIRST_CASE + _case(word, lower),
        _FIRST_LEADING + _place(leading[:1], _LEADING),
        _FIRST_TRAILING + _place(_main_mark(trailing), _TRAILING),
    )


def _split(token: str) -> tuple[str, ...]:
    """A smiley, a dash or an emoji has no letters, and is a word as it stands."""
    parts = _PARTS.fullmatch(token)
    return parts.groups() if parts and parts[2] else ("", token, "")


def _case(word: str, lower: str) -> int:
    if not word.replace("'", "").replace("-", "").isalpha():
        return 4 if word[:1].isdigit() else 5
    if word == lower:
        return 0
    return 1 if word[1:] == lower[1:] else 2 if word.isupper() else 3


def _main_mark(marks: str) -> str:
    return next((mark for mark in ("?", "!", "..", ".", ",") if mark in marks), marks[:1])


def _place(mark: str, known: tuple[str, ...]) -> int:
    return known.index(mark) if mark in known else len(known)
