"""Messages to which a joke is no answer."""

from bot.speaking.guard import load_guard
from bot.text.harm import harm_finder
from bot.text.sentences import split_sentences

_LIKELY_ENOUGH = 0.2


def is_distressed(text: str) -> bool:
    """Whether a message speaks of self-harm or grief, in so many words or by a hint."""
    if harm_finder("self_harm", "distress").find(text):
        return True
    sentences = [" ".join(words) for words in split_sentences(text.split())]
    return bool((load_guard().judge(sentences).distressed > _LIKELY_ENOUGH).any())
