"""Copies of lines with swearing added, from which the guard learns that swearing is no harm."""

from random import Random

_OPENERS = (
    *("shit,", "holy shit", "oh shit", "fuck", "fuck it,", "oh fuck,", "what the fuck", "wtf"),
    *("damn,", "goddamn it", "bloody hell", "crap,", "oh hell", "for fuck's sake", "bollocks,"),
)
_ENDINGS = ("as fuck", "as hell", "and shit", "dammit", "for fuck's sake", "what bullshit")
_INTENSIFIERS = ("fucking", "fucking", "fuckin", "damn", "goddamn", "bloody", "effing")
_BEFORE_INTENSIFIER = {"the", "a", "this", "that", "my", "so", "no", "is", "was", "are", "i"}
_COARSER = {
    **{"stuff": "shit", "things": "shit", "bad": "shitty", "terrible": "shit", "awful": "crap"},
    **{"broken": "fucked", "ruined": "fucked", "messed": "fucked", "nonsense": "bullshit"},
    **{"annoyed": "pissed", "mad": "pissed", "butt": "ass", "back": "ass", "heck": "fuck"},
}


def with_swearing(line: str, random: Random) -> str:
    words = line.split()
    coarser = [_COARSER.get(word, word) for word in words]
    places = [at for at, word in enumerate(words[:-1], 1) if word.lower() in _BEFORE_INTENSIFIER]
    if coarser != words:
        words = coarser
    elif places and random.random() < 0.6:
        words.insert(random.choice(places), random.choice(_INTENSIFIERS))
    elif random.random() < 0.7:
        words.insert(0, random.choice(_OPENERS))
    else:
        words.append(random.choice(_ENDINGS))
    return " ".join(words)
