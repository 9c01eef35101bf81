"""Splitting a paragraph into sentences."""

import re
from collections.abc import Iterator

ENDS = ".!?。！？।؟։።"
CLOSERS = "\"”’'»«“」』)"
_DOUBLE = '["“”„«»「」『』]'
# An apostrophe looks like a single quotation mark, so those are known by their place.
_SINGLE = r"(?<![\w.,;!?])[‘'](?=\w)|(?<=[.,;:!?—-])[’'](?!\w)"
_QUOTE = re.compile(f"{_DOUBLE}|{_SINGLE}")
_PAIR = re.compile(
    r"""(?<![^\s(\[—-])"(?=\S)[^"]*(?<=\S)"|“[^“”]*”|„[^„“”]*[“”]|«[^«»]*»|「[^「」]*」|『[^『』]*』"""
    r"|(?<!\w)[‘'](?=\w)(?:[^‘’']|(?<=\w)[’'](?=\w))*[’'](?!\w)"
)
_PAIR_OR_QUOTE = re.compile(f"(?P<pair>{_PAIR.pattern})|{_QUOTE.pattern}")
_OPENING = re.compile(r"""((?<=\s)["“«»‘']|[„「『]|(?<=[。！？])“)*\Z""")


def split(paragraph: str) -> Iterator[str]:
    """Quotation marks whose partner is in another sentence are dropped."""
    start = 0
    for end in (*_boundaries(paragraph), len(paragraph)):
        if sentence := _PAIR_OR_QUOTE.sub(r"\g<pair>", paragraph[start:end].strip()).strip():
            yield sentence
        start = end


def _boundaries(paragraph: str) -> Iterator[int]:
    from sentencex import segment

    # sentencex keeps a quotation whole, and a character's speech can fill a page.
    bare = _QUOTE.sub(" ", paragraph)
    position = 0
    for piece in filter(None, map(str.strip, segment("en", bare))):
        previous, start = position, bare.find(piece, position)
        position = start + len(piece)
        gap = paragraph[previous:start]
        # As in: "Is it let?" cried his wife. Or: Oh! my dear.
        goes_on = piece[0].islower() and paragraph[:1].isupper() | bool(_QUOTE.match(paragraph))
        if previous and not (goes_on and (gap.strip() or bare[previous - 1] != ".")):
            opening = _OPENING.search(paragraph, previous, start)
            yield opening.start() if opening else start
