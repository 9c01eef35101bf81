"""What a finished line may not say. Harm is made by the splice, so whole lines are checked."""

import re
from collections.abc import Collection
from typing import NamedTuple

from bot.errors import Refusal
from bot.privacy.audience import Audience
from bot.speaking.names import MENTION, NameFinder
from bot.speaking.speakers import Target
from bot.text.addressing import without_address
from bot.text.clean import clean
from bot.text.harm import harm_finder
from bot.text.phrases import Blocklist
from bot.text.units import join
from bot.text.wordlists import ANYONE
from storage.tables.choices import FilterLevel

# Each word list, with how a refusal speaks of it.
_STANDARD = {
    "slurs": "slurs",
    "threats": "threats",
    "self_harm": "self-harm",
    "sex": "explicit sex",
    "groups": "religions, peoples, sexualities and disabilities",
    "titles": "attacks on members",
    "hostility": "talk of harming or belittling people",
}
_WORKPLACE = _STANDARD | {
    "swearing": "swearing",
    "pay": "pay",
    "health": "health",
    "dismissal": "dismissal",
    "romance": "romance",
    "abuse": "insults",
}
_LISTS = {FilterLevel.OFF: {}, FilterLevel.STANDARD: _STANDARD, FilterLevel.WORKPLACE: _WORKPLACE}
_HANDLE = re.compile(r"(?<![\w<])@(?=\w)")


class Finished(NamedTuple):
    text: str
    named: tuple[str, ...] = ()  # The ids of the members whom it names.


def filter_level(chosen: FilterLevel | None, account: str) -> FilterLevel:
    """The level that an admin chose, or else the default of the account's platform."""
    default = FilterLevel.WORKPLACE if account.startswith("slack") else FilterLevel.STANDARD
    return chosen or default


class LineFilter:
    """Made for one request, with `load`."""

    def __init__(
        self,
        audience: Audience,
        names: NameFinder | None,
        speakers: Collection[str],
        textbook: bool,
    ) -> None:
        self._audience, self._names, self._textbook = audience, names, textbook
        self._own = set(speakers) if len(speakers) == 1 else set()
        level = filter_level(audience.settings.filter, audience.platform.account)
        self.level = FilterLevel.OFF if textbook else level
        self._harm = harm_finder(*_LISTS[self.level])
        self._blocked = Blocklist(audience.blocked)
        self._mentionable: dict[str, str | None] = {}

    @classmethod
    async def load(
        cls, audience: Audience, target: Target | None = None, textbook: bool = False
    ) -> "LineFilter":
        """A lone speaker may name themselves, and a book its characters.

        For the textbook chain, only the admin's blocks hold.
        """
        target = target or Target()
        books = await audience.workspace.books.get_many(target.voices)
        is_fiction = bool(books) and not target.members and len(books) == len(target.voices)
        names = None if textbook or is_fiction else await NameFinder.load(audience)
        return cls(audience, names, (*target.members, *target.voices), textbook)

    def without_address(self, words: list[str]) -> list[str]:
        """A sentence without the name that opens or ends it, if that only addresses someone."""
        return without_address(words, self._names.is_known_name) if self._names else words

    def is_blocked(self, text: str) -> bool:
        return self._blocked.matches(text)

    async def finish(self, line: str) -> Finished | None:
        """The line as it may be posted, with mentions as names, or None if it may not be."""
        if self._harm.find(line) or self._blocked.matches(line):
            return None
        tokens = line.split()
        if self._names_nobody(line, tokens):
            return Finished(line)
        if self._textbook:
            await self._look_up(MENTION.findall(line))
            return self._with_names(line, ())
        named = await self._named(tokens)
        others = [ids for ids in named.values() if not ids or ids != self._own]
        if others and not self._audience.settings.names:
            return None
        if named and self._attacks(tokens, named):
            return None
        ids = set[str]().union(*others)
        await self._look_up(ids | set(MENTION.findall(line)))
        if not all(self._mentionable[id_] for id_ in ids):
            return None
        return self._with_names(line, ids)

    async def renamed(self, line: str, name: str) -> str:
        """The line with one name in place of every member's, whether mentioned or typed."""
        tokens = line.split()
        if self._names_nobody(line, tokens):
            return line
        return _replaced(tokens, await self._named(tokens), name)

    async def check_topic(self, phrase: str) -> None:
        """Raise `Refusal`, with the reason, if no line could have a word or phrase."""
        if self.is_blocked(phrase):
            raise Refusal("An admin has blocked that here, so no line can have it.")
        if found := self._harm.find(phrase):
            raise Refusal(
                f"The {self.level} filter keeps {_WORKPLACE[found]} out of my lines. "
                "Try another word."
            )
        if await self.finish(phrase):
            return
        if self._audience.settings.names:
            raise Refusal("That names someone whom I may not name. Try another word.")
        raise Refusal(
            "That names a member, and my lines name nobody here. "
            "An admin can change that with /imitate-admin set names on."
        )

    def _names_nobody(self, line: str, tokens: list[str]) -> bool:
        """A quick look, which settles most lines."""
        return "@" not in line and (not self._names or self._names.has_none(tokens))

    async def _named(self, tokens: list[str]) -> dict[int, set[str]]:
        """The ids of those whom each token names, by its position. A stranger's handle has none."""
        named = await self._names.typed(tokens) if self._names else {}
        for at, token in enumerate(tokens):
            if "@" in token and (MENTION.search(token) or _HANDLE.search(token)):
                named[at] = named.get(at, set()) | set(MENTION.findall(token))
        return named

    def _attacks(self, tokens: list[str], named: Collection[int]) -> bool:
        if self.level is FilterLevel.OFF:
            return False
        line = _replaced(tokens, named, ANYONE)
        return bool(self._harm.find(line) or harm_finder("insults").find(line))

    async def _look_up(self, ids: Collection[str]) -> None:
        if unknown := set(ids) - self._mentionable.keys():
            names = await self._audience.mentionable(unknown)
            self._mentionable |= {id_: names.get(id_) for id_ in unknown}

    def _with_names(self, line: str, named: Collection[str]) -> Finished | None:
        """A nickname can be anything, so the line is checked again once it has one."""
        if "@" not in line:
            return Finished(line, tuple(sorted(named)))
        text = MENTION.sub(lambda m: _first_name(self._mentionable.get(m[1]) or ""), line)
        text = _HANDLE.sub("", text)
        if self._harm.find(text) or self.is_blocked(text):
            return None
        return Finished(text, tuple(sorted(named)))


def _replaced(tokens: list[str], places: Collection[int], name: str) -> str:
    return " ".join(name if at in places else token for at, token in enumerate(tokens))


def _first_name(name: str) -> str:
    """One word, or a nickname could put a sentence in the mouth of whoever mentions its owner."""
    words = join([clean(MENTION.sub(" ", name))]).split()
    return words[0] if words else ANYONE
