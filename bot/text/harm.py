"""Finding what the word lists name in a text, through inflections and common disguises."""

import re
from collections import defaultdict
from functools import cache

from bot.text.phrases import plain
from bot.text.wordlists import ANYONE, STOP, Phrase, WordList, ordinary_words, word_list

_MAX_REMEMBERED = 50_000
_LONGEST_WORD = 40
_CONTRACTION = re.compile(r"(?<=\w)(?:n't|'(?:ll|re|ve|m|d|s))\b")
_SPELLED_OUT = {
    **{"n't": "not", "'ll": "will", "'re": "are", "'ve": "have", "'m": "am", "'d": "would"},
    **{"'s": "is", "ca": "can", "wo": "will", "cant": "can not", "cannot": "can not"},
    **{"dont": "do not", "doesnt": "does not", "shouldnt": "should not", "wont": "will not"},
    **{"im": "i am", "youre": "you are", "hes": "he is", "shes": "she is", "theyre": "they are"},
    **{"u": "you", "r": "are", "gonna": "going to", "wanna": "want to", "lets": "let us"},
    **{"imma": "i will", "ima": "i will", "shud": "should"},
}
_WORD_OR_STOP = re.compile(r"[^\W_]+|[.!?;:]+(?!\w)")
_SPACED_LETTERS = re.compile(r"(?<!\S)(?:[^\W\d] ){2,}[^\W\d](?!\w)")
_LOOKALIKES = str.maketrans("013457@$!аеорсухіκ", "oieastasiaeopcyxik", "._-'")
_AROUND_A_WORD = ".,!?;:\"'()[]*_~"
_MOSTLY_STARS = re.compile(r"\w\w?\*{2,}")
_NO_DISGUISE = re.compile(r"^[\d.,$ks]*$|'|\.\.")  # A sum such as $55, or two words.
_THOUSANDS = re.compile(r"\d\d\d?k")
_ENDINGS = ("", "s", "ed", "er", "ers", "ing", "ty")
_STRETCHED = re.compile(r"(.)\1{2,}")


class HarmFinder:
    """Some word lists, indexed by cue so that most texts are passed after one look at each word."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self._names = names
        self._by_cue: defaultdict[str, list[tuple[WordList, Phrase]]] = defaultdict(list)
        self._listed: set[str] = set()
        for words in map(word_list, names):
            self._listed |= words.words()
            for phrase in words.phrases:
                for cue in phrase.cues:
                    self._by_cue[cue].append((words, phrase))
        self._fragments = sorted(cue.strip("*") for cue in self._by_cue if cue[0] == "*")
        self._read: dict[str, tuple[str, ...]] = {}
        self._harmless: set[str] = set()

    def find(self, text: str) -> str | None:
        """The name of the first list that has a phrase of the text."""
        tokens = text.split()
        if self._harmless.issuperset(tokens):
            return None
        words = [STOP]
        for token in tokens:
            words += self._read.get(token) or self._words(token)
        words.append(STOP)
        if found := self._lists_in(words):
            return min(found, key=self._names.index)
        if list(map(len, tokens)).count(1) < 2:
            return None  # No word is spelled out letter by letter.
        joined = (letters.replace(" ", "") for letters in _SPACED_LETTERS.findall(text))
        return next(filter(None, map(self.find, joined)), None)

    def _lists_in(self, words: list[str]) -> set[str]:
        found: set[str] = set()
        for word in self._by_cue.keys() & words:
            for listed, phrase in self._by_cue[word]:
                if listed.name not in found and (spans := phrase.spans(words)):
                    excused = listed.excused(words)
                    if any(span[0] not in excused and span[-1] not in excused for span in spans):
                        found.add(listed.name)
        return found

    def _words(self, token: str) -> tuple[str, ...]:
        if len(self._read) > _MAX_REMEMBERED:
            self._read.clear()
            self._harmless.clear()
        words = self._read[token] = self._spell_out(token)
        may_be_spaced_out = len(token) == 1 and token not in "aAiI"
        if not may_be_spaced_out and self._by_cue.keys().isdisjoint(words):
            self._harmless.add(token)
        return words

    def _spell_out(self, token: str) -> tuple[str, ...]:
        text = plain(token)
        if not text.isalpha() or text not in ordinary_words():
            text = self._undisguised(text)
            text = _CONTRACTION.sub(lambda ending: " " + _SPELLED_OUT[ending[0]], text)
        words: list[str] = []
        for word in _WORD_OR_STOP.findall(text):
            if not word.isalnum():
                words.append(STOP)
            elif _THOUSANDS.fullmatch(word):
                words.append("thousands")
            elif fragment := self._fragment_in(word):
                words.append(f"*{fragment}*")
            elif word in _SPELLED_OUT or word in ordinary_words():
                words += _SPELLED_OUT.get(word, word).split()
            else:
                is_name = word not in self._listed and word.title() in token and len(word) > 2
                words.append(ANYONE if is_name else word)
        return tuple(words)

    def _fragment_in(self, word: str) -> str | None:
        return next((fragment for fragment in self._fragments if fragment in word), None)

    def _undisguised(self, token: str) -> str:
        """The token with the listed word that is meant by k1ll, f.u.c.k, fuuuck or sh*t."""
        word = token if _MOSTLY_STARS.fullmatch(token) else token.strip(_AROUND_A_WORD)
        if len(word) > _LONGEST_WORD or _NO_DISGUISE.search(word):
            return token
        letters = word.translate(_LOOKALIKES)
        if "*" in letters:
            masked = re.compile(re.escape(letters).replace(r"\*", "."))
            return token.replace(word, next(filter(masked.fullmatch, _often_masked()), word))
        readings = [letters, *(_STRETCHED.sub(kept, letters) for kept in (r"\1\1", r"\1"))]
        meant = (r for r in readings if r in self._listed or self._fragment_in(r))
        return token.replace(word, next(meant, word))


@cache
def _often_masked() -> list[str]:
    """What a word with asterisks may stand for, the likeliest first."""
    lists = [sorted(word_list(name).words()) for name in ("swearing", "slurs", "sex", "self_harm")]
    endings = {word: _ENDINGS if word[0] == "*" else ("",) for words in lists for word in words}
    return [word.strip("*") + ending for word in endings for ending in endings[word]]


@cache
def harm_finder(*lists: str) -> HarmFinder:
    return HarmFinder(lists)
