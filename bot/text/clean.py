"""What is dropped from a message before anything is stored, and what is left of it.

Every repeat in these patterns is bounded or consumes what it scans, so cleaning takes linear time.
"""

import re
import unicodedata
from functools import lru_cache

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
_LONG_NUMBER = re.compile(r"\d(?:[ ().\u00a0\u202f\u2011/–-]{0,3}\d){6,}")
_DATES = r"\b\d{4}-\d\d-\d\d\b|\b[12]\d{3} ?[-–] ?[12]\d{3}\b(?![ -]\d)"
_PHONE_OR_CARD = re.compile(rf"({MARKUP.pattern}|{_DATES})|\+?\(?{_LONG_NUMBER.pattern}")
_CREDENTIAL = re.compile(
    r"""
      -----BEGIN (?s:.*?) (?:-----END.*|\Z)
    | (?:pass(?:word|wd|code|phrase) | \bpwd? | secret | token | (?:api|access|private)[ _-]?key)
      ["']? (?:[ \t]{0,3}[:=]\s{0,3} | [ ]is:?[ ](?=\S{0,40}[\d_$@#%])) \S+
    | \bpassword[ ]is:?[ ]\S+[ \t]*$
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)

_DOMAINS = "com|org|net|edu|gov|info|biz|dev|app|xyz|site|online|tech|shop|blog|link|cloud|рф"
_NOT_DOMAINS = "js|py|rb|md|sh|ts|cs|go|db|gz|so|it|is|am|my|no|hs|rs"  # files, and missed spaces
_UNSAFE = re.compile(
    rf"""
      \w@[\w-]+\.\w                                           # an e-mail address
    | \bwww\. | \b(?:mailto|tel|magnet|data):\S | [\w-]\.[a-z]{{2,}}(?:/|:\d)
    | [\w-]{{2}}\.(?:{_DOMAINS}|(?!(?:{_NOT_DOMAINS})\b)[a-z]{{2}})\b | \w\.com\b
    | \d\.\d+\.\d+\.\d                                        # an IP address
    | \b(?:xox[a-z]|xapp|[sprk]k|gh[pousr]|glpat|hf)[-_][\w-]{{8}}
    | \b(?:AKIA|AIza|eyJ)[\w-]{{12}}
    | (?=[a-z_+/=-]*\d)(?=[\d_+/=-]*[a-z])[a-z\d_+/=-]{{20}}  # long, with letters and digits
    | @/?(?:everyone|here|channel|all)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HANDLE = re.compile(r"(?<![\w<])@+(?=\w)")


def clean(text: str) -> str:
    """The tokens worth learning, with one space between. Empty if there are none."""
    plain = text.isascii()
    if not plain or _MAY_HAVE_SPANS.search(text):
        text = _without_spans(text)
    low = text.lower()
    if "pass" in low or "pw" in low or "key" in low or "token" in low or "secret" in low:
        text = _CREDENTIAL.sub(" ", text)
    words = text.split() if plain else split_units(text)
    safe = [w if len(w) < 16 and w.isalnum() else _safe_token(w[: 1 + _MAX_MARKUP]) for w in words]
    return " ".join(filter(None, safe))


def _without_spans(text: str) -> str:
    if not text.isprintable():
        text = _HIDDEN.sub("", text).replace("\r", "\n")
    text = unicodedata.normalize("NFC", text)
    for mark, pattern, replacement in _SPANS:
        if mark in text:
            text = pattern.sub(replacement, text)
    if _LONG_NUMBER.search(text):
        text = _PHONE_OR_CARD.sub(lambda number: number[1] or " ", text)
    return text


@lru_cache(maxsize=20_000)
def _safe_token(token: str) -> str:
    if len(token) < 16 and token.strip(".,!?:;()\"'*").isalnum():
        return token
    bare = MARKUP.sub(" ", token)
    if len(bare) > MAX_TOKEN or len(token) > _MAX_MARKUP or _UNSAFE.search(bare):
        return ""
    return _HANDLE.sub("", token)
