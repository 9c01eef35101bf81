"""Finding the words and phrases that an admin blocks or purges."""

import re
import unicodedata
from collections.abc import Iterable

from bot.text.units import split_units
from storage.counts import fold

_PARTS = re.compile(r"[^\W_]+|[^\w\s\x00-\x7f\u2010-\u2027\u3001-\u303f\ufe0f\uff01-\uff1f]")


def normal(phrase: str) -> str:
    """Its words and emoji alone, in lower case. Empty if it has none."""
    units = split_units(unicodedata.normalize("NFKC", phrase).casefold())
    return " ".join(_PARTS.findall(" ".join(units)))


def has_any(text: str, phrases: Iterable[str]) -> bool:
    """Whether a text has one of some normal phrases, with its punctuation as spaces or without."""
    readings = f" {normal(text)} \n {normal(fold(text))} "
    return any(f" {phrase} " in readings for phrase in phrases)
