"""What is dropped from a message before anything is stored, and what is left of it."""

import re
import unicodedata

from bot.text.units import split_units
from storage.memo import Memo

MAX_CHARS = 40_000  # Slack's limit, and ten times Discord's
MAX_TOKEN = 40

# Every repeat below is bounded, or consumes what it scans, so that cleaning takes linear time.
_MAY_HAVE_SPANS = re.compile(r"[`|<>\[{};=:\d\x00-\x08\x0b-\x1f\x7f]")
_HIDDEN = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u200b\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)
_SPANS = [
    (mark, re.compile(pattern, re.MULTILINE), replacement)
    for mark, pattern, replacement in [
        ("```", r"(?s)```.*?(?:```|\Z)", " "),
        ("`", r"``[^`]+``|`[^`]+`", " "),
        ("||", r"(?s)\|\|.+?\|\|", " "),
        ("-----BEGIN", r"(?s)-----BEGIN.*?(?:-----END[^\n]*|\Z)", " "),
        (">", r"(?s:^ {0,3}>>>.*)|^ {0,3}>+(?:[ \t\"“*]|[^\W_]{2}|I ).*", " "),
        (";", r"^(?=.*(?:=|\w\()).*[\w\"'\])];[ \t]*$", " "),
        ("{", r"^.*\{[ \t]*$", " "),
        ("}", r"^[ \t]*\}[)\];,]*[ \t]*$", " "),
        ("](", r"!?\[!\[[^\[\]\n]*\]\([^\s()]*\)\]\([^\s()]*\)|!\[[^\[\]\n]*\]\([^\s()]*\)", " "),
        ("](", r"\[([^\[\]\n]*)\]\([^\s()]+\)", r"\1"),
        ("://", r"[<(]?[A-Za-z][A-Za-z0-9+.-]{0,15}://\S*", " "),
        ("<", r"<@&\d+>|<t:-?\d+(?::\w)?>|</[\w -]{1,100}:\d+>|<id:\w+>", " "),
        ("<#", r"<#\w+>", "#channel"),
        ("<@!", r"<@!(\w+)>", r"<@\1>"),
    ]
]
_MAY_HAVE_NUMBER = re.compile(r"\d\d")
_NUMBER = re.compile(
    r"(<(?:@|a?:\w+:)\w+>|\b\d{4}-\d\d-\d\d\b|\b[12]\d{3} ?[-–] ?[12]\d{3}\b(?![ -]\d))|\+?\(?\d(?:[ ().\u00a0/–-]{0,3}\d){6,}"
)
_CREDENTIAL = re.compile(
    r"(?i)(?:pass(?:word|wd|code|phrase)|\bpwd?|secret|token|(?:api|access|private)[ _-]?key)"
    r"[\"']?(?:[ \t]{0,3}[:=]\s{0,3}\S+| is:? (?=\S{0,40}[\d_$@#%])\S+)|\bpassword is:? \S+[ \t]*$",
    re.MULTILINE,
)

MARKUP = re.compile(r"<@\w+>|<a?:\w+:\d+>")
_FILE_ENDINGS = "js|py|rb|md|sh|ts|cs|go|db|gz|so|it|is|am|my|no|hs|pl|rs"
_UNSAFE = re.compile(
    rf"""
      \w@[\w-]+\.\w                                         # an e-mail address
    | \bwww\. | \b(?:mailto|tel|magnet|data):\S
    | [\w-]\.[a-z]{{2,}}(?:/|:\d)                           # a host with a path or port
    | [\w-]{{2}}\.(?:com|org|net|edu|gov|info|biz|dev|app|xyz|site|online|tech|shop|blog|link|cloud
                  |рф|(?!(?:{_FILE_ENDINGS})\b)[a-z]{{2}})\b
    | \d\.\d+\.\d+\.\d                                      # an IP address
    | \b(?:xox[a-z]|xapp|[sprk]k|gh[pousr]|glpat|hf|npm)[-_][\w-]{{8}} | \b(?:AKIA|AIza|eyJ)[\w-]{{12}}
    | (?=[a-z_+/=-]*\d)(?=[\d_+/=-]*[a-z])[a-z\d_+/=-]{{20}}  # a key: long, with letters and digits
    | @(?:everyone|here|channel|all)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)
_HANDLE = re.compile(r"(?<![\w<])@+(?=\w)")


def clean(text: str) -> str:
    """The tokens worth learning, with one space between. Empty if there are none."""
    plain = text.isascii()
    if not plain or _MAY_HAVE_SPANS.search(text):
        text = _without_spans(text)
    lowered = text.lower()
    if (
        "pass" in lowered
        or "pw" in lowered
        or "key" in lowered
        or "token" in lowered
        or "secret" in lowered
    ):
        text = _CREDENTIAL.sub(" ", text)
    words = text.split() if plain else split_units(text)
    return " ".join(filter(None, map(_safe.__getitem__, words)))


def _without_spans(text: str) -> str:
    text = unicodedata.normalize("NFC", _HIDDEN.sub("", text)).replace("\r", "\n")
    for mark, pattern, replacement in _SPANS:
        if mark in text:
            text = pattern.sub(replacement, text)
    if _MAY_HAVE_NUMBER.search(text):
        text = _NUMBER.sub(lambda number: number[1] or " ", text)
    return text


def _safe_token(token: str) -> str:
    if len(token) <= MAX_TOKEN and token.isalpha():
        return token
    bare = MARKUP.sub(" ", token)
    if len(bare) > MAX_TOKEN or len(token) > 5 * MAX_TOKEN or _UNSAFE.search(bare):
        return ""
    return _HANDLE.sub("", token)


_safe = Memo(_safe_token)
