"""Brackets, quotes and Markdown that a splice has left without a partner."""

import re

from bot.text.clean import MARKUP

_PAIRS = dict(zip("([{“«「『（【", ")]}”»」』）】", strict=True))
_CLOSERS = set(_PAIRS.values())
_MAY_HAVE_MARKS = re.compile(r"""[][(){}“”«»「」『』（）【】"*_~`|‘]|(?<!\w)'|['’](?!\w)""")
_MARKS = re.compile(
    rf"""
    (?P<innocent>
        {MARKUP.pattern} | :[\w+-]+:                         # mentions and emoji
      | (?<![\w)])[:;=]['-]?[][(){{}}*|]+(?!\w)  # :) ;-( and, below, ok:) (: ^_^
      | (?<=\w)[:;]-?[()]+(?!\S) | (?<!\S)[()][-']?[:;=](?!\S)
      | \S*[\^>;@ツ-]\)?_+[\^<;@/-]\S* | (?<!\S)[oOT0.]_+[oOT0.](?!\S)
      | (?<=[^\W_])[_*]+(?=[^\W_]) | (?<!\S)[*_~|]+(?!\S)    # snake_case, 2*3 and 2 * 3
      | (?<!\w)['‘](?:em|til|tis|twas|cause|\d\ds?)\b
    )
    | [][(){{}}“”«»「」『』（）【】"`] | \*+ | _+ | ~~ | \|\|
    | (?<!\w)['‘](?=\w) | (?<=\S)['’](?!\w)
    """,
    re.VERBOSE,
)


def balance(text: str) -> str:
    """The text without its unpaired marks."""
    if not _MAY_HAVE_MARKS.search(text):
        return text
    opened: list[re.Match[str]] = []
    unpaired = []
    for mark in _MARKS.finditer(text):
        if mark["innocent"]:
            continue
        if opened and _closes(mark, opened[-1]):
            opened.pop()
        elif _can_open(mark):
            opened.append(mark)
        elif not _is_apostrophe(mark):
            unpaired.append(mark)
    for mark in sorted(unpaired + opened, key=lambda mark: -mark.start()):
        text = text[: mark.start()] + text[mark.end() :]
    return " ".join(text.split())


def _closes(mark: re.Match[str], opener: re.Match[str]) -> bool:
    if opener[0] in _PAIRS:
        return mark[0] == _PAIRS[opener[0]]
    partners = "'’" if opener[0] in "'‘" else (opener[0],)
    return mark[0] in partners and mark.string[mark.start() - 1] != " "


def _can_open(mark: re.Match[str]) -> bool:
    if mark[0] in _PAIRS or mark[0] in _CLOSERS:
        return mark[0] in _PAIRS
    before, after = mark.string[: mark.start()][-1:], mark.string[mark.end() :][:1]
    return bool(after.strip()) and not (before.isalnum() and before.isascii())


def _is_apostrophe(mark: re.Match[str]) -> bool:
    """As in "the cats' bowls" and "nothin' doing"."""
    return mark[0] in "'’" and mark.string[mark.start() - 1].isalpha()
