"""What is dropped from a message before anything is stored, and what is left of it.

Every repeat in these patterns is bounded or consumes what it scans, so cleaning takes linear time.
"""

import re
import unicodedata
from functools import lru_cache

from bot.text.secrets import is_unsafe, without_credentials, without_long_numbers
from bot.text.units import split_units

MAX_CHARS = 40_000  # Slack's limit, and ten times Discord's
MAX_TOKEN = 40
_MAX_MARKUP = 200  # a token's length with its custom emoji, which also bounds the cache in bytes
MARKUP = re.compile(r"<@\w+>|<a?:\w+:\d+>")  # mentions and custom emoji

# Most messages have no such mark and no long number, and are spared the patterns for spans.
_MAY_HAVE_SPANS = re.compile(r"[`|<>\[{};/#\0-\x1f\x7f0-9](?:(?<!\d)|(?:\D{0,3}\d){6})")
_HIDDEN = re.compile(
    r"\x1b\[[0-9;]{0,20}m"
    "|[\0-\b\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
_IMAGE = r"!\[[^\[\]\n]*\]\([^\s()]*\)"
_SPANS = [
    (mark, re.compile(pattern, re.MULTILINE), replacement)
    for mark, pattern, replacement in [
        ("```", r"(?s)```.*?(?:```|\Z)", " "),
        ("`", r"``(?:[^`]|`(?!`))+``", " "),
        ("`", r" ?`[^`]+`([.,!?]*)", r"\1 "),
        ("||", r"(?s)\|\|.+?\|\|", " "),  # spoilers
        (">", r"(?s:^ {0,3}>>>.*)|^ {0,3}>+(?:[ \t\"“*@]|<@|[^\W_]{2}|\w[ ']).*", " "),  # quotes
        (";", r"^(?=.*(?:=|\w\()).*[\w\"'\])];[ \t]*$", " "),  # code that was pasted bare
        ("{", r"^.*\{[ \t]*$", " "),
        ("}", r"^[ \t]*\}[)\];,]*[ \t]*$", " "),
        ("\n", r"^[ \t]{0,8}(?:[-*+•] |[-=*_]{3,}[ \t]*$)", " "),  # bullets and rules
        ("#", r"^ {0,3}(?:#{2,6}|-?# )", " "),  # headings
        ("](", rf"\[{_IMAGE}\]\([^\s()]*\)|{_IMAGE}", " "),
        ("](", r"\[([^\[\]\n]*)\]\([^\s()]+\)", r"\1"),
        ("://", r"[<(]?[A-Za-z][A-Za-z0-9+.-]{0,15}://\S*", " "),
        ("<", r"<@&\d+>|<t:-?\d+(?::\w)?>|</[\w -]{1,100}:\d+>|<id:\w+>|<br ?/?>", " "),
        ("<#", r"<#\w+>", "#channel"),
        ("<@!", r"<@!(\w+)>", r"<@\1>"),
    ]
]
_BROADCAST = re.compile(r"@/?(?:everyone|here|channel|all)\b", re.IGNORECASE)
_HANDLE = re.compile(r"(?<![\w<])@+(?=\w)")


def clean(text: str) -> str:
    """The tokens worth learning, with one space between. Empty if there are none."""
    plain = text.isascii()
    if not plain or _MAY_HAVE_SPANS.search(text):
        text = _without_spans(text)
    text = without_credentials(text)
    words = text.split() if plain else split_units(text)
    safe = [w if len(w) < 16 and w.isalnum() else _safe_token(w[: 1 + _MAX_MARKUP]) for w in words]
    return " ".join(filter(None, safe))


def _without_spans(text: str) -> str:
    if not text.isprintable():
        text = _HIDDEN.sub("", text).replace("\r", "\n")
    for mark, pattern, replacement in _SPANS:
        if mark in text:
            text = pattern.sub(replacement, text)
    return without_long_numbers(text)


@lru_cache(maxsize=20_000)
def _safe_token(token: str) -> str:
    if len(token) < 16 and token.strip(".,!?:;()\"'*").isalnum():
        return token
    bare = MARKUP.sub(" ", token)
    garbled = len(bare) > MAX_TOKEN or len(token) > _MAX_MARKUP or "\ufffd" in token
    if garbled or is_unsafe(bare) or _BROADCAST.search(bare):
        return ""
    return unicodedata.normalize("NFC", _HANDLE.sub("", token))
