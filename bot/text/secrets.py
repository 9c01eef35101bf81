"""What looks like a password, a key, an address or a phone number."""

import re

_HINTS = ("pass", "pw", "key", "token", "secret", " pin", "bearer", "парол", "contras", "密", "パ")
_PASSWORD = (
    r"pass(?:word|wort|wd|code|phrase)|\bpwd?|пароль|contraseña|mot[ ]de[ ]passe|密码|パスワード"
)
_KEY = r"token|(?:api|access|private|secret)[ _-]?key|_(?:secret|key|pass)|\b(?:pass|pin|bearer)"
_NOT_A_PASSWORD = "a|the|not|too|so|in|on|still|just|wrong|correct|expired|required|stored|being"
_VALUE = r"""(?:"[^"\n]{1,80}"|'[^'\n]{1,80}'|\S+)"""
_CREDENTIAL = re.compile(
    rf"""
      -----BEGIN (?s:.*?) (?:-----END.*|\Z)
    | (?P<label>
        (?:{_PASSWORD}|{_KEY}|secret(?=\W{{0,3}}=)) [*_"']{{0,3}}
        [ \t]{{0,3}} [:=：] [*_]{{0,3}} \s{{0,3}}
      | (?:{_PASSWORD}) [ ] (?:is:?|-) [ ] (?!(?:{_NOT_A_PASSWORD})\b)
      | (?:{_PASSWORD}|{_KEY}) \b (?:[ ][^\s\d]{{1,12}}){{0,5}}? [ ]  # or soon after, with digits
        (?=[^\s\d]{{3,40}}\d | \d{{4}} | \d{{1,3}}[^\s\d]{{4}})
      ) {_VALUE}
    """,
    re.IGNORECASE | re.VERBOSE,
)

_LONG_NUMBER = r"\d(?:[ ().\u00a0\u202f\u2011/–－ー-]{0,3}\d){6,}"
_YEAR = r"(?:1[5-9]|20)\d\d"
_HARMLESS = rf"""
      <(?:@|a?:\w+:)\w+>                                       # a mention or an emoji
    | \b(?:{_YEAR}-\d\d-\d\d | \d\d?[./]\d\d?[./]{_YEAR}
        | {_YEAR}[ ]?[-–][ ]?{_YEAR} | [1-9]\d?0{{5,}})
      \b(?![ -]\d{{3}})
"""
_HAS_LONG_NUMBER = re.compile(_LONG_NUMBER)
_PHONE_OR_CARD = re.compile(rf"({_HARMLESS})|\+?\(?{_LONG_NUMBER}", re.VERBOSE)

_DOMAINS = (
    "com|org|net|edu|gov|info|biz|dev|app|xyz|site|online|tech|shop|store|blog|link|cloud|club|top|"
    "live|page|wiki|xxx|рф"
)
_FILES = "js|py|rb|md|sh|ts|cs|go|db|gz|hs"
_UNSAFE = re.compile(
    rf"""
      \w@[\w-]+\.\w                                           # an e-mail address
    | \bwww\. | \b(?:mailto|tel|magnet|data):\S | [\w-]\.[a-z]{{2,}}(?:/|:\d)
    | [\w-]\.(?:{_DOMAINS}|(?!(?:{_FILES})\b)(?-i:[a-z]{{2}}))\b
    | \d\.\d+\.\d+\.\d                                        # an IP address
    | \b(?:xox[a-z]|xapp|[sprk]k|gh[pousr]|glpat|hf)[-_][\w-]{{8}}
    | \b(?:AKIA|AIza|eyJ)[\w-]{{12}}
    | (?=[a-z_+/=-]*\d)(?=[\d_+/=-]*[a-z])[a-z\d_+/=-]{{20}}  # long, with letters and digits
    """,
    re.IGNORECASE | re.VERBOSE,
)


def without_credentials(text: str) -> str:
    """A password's label stays, and its value goes."""
    lowered = text.lower()
    for hint in _HINTS:
        if hint in lowered:
            return _CREDENTIAL.sub(r"\g<label> ", text)
    return text


def without_long_numbers(text: str) -> str:
    if not _HAS_LONG_NUMBER.search(text):
        return text
    return _PHONE_OR_CARD.sub(lambda number: number[1] or " ", text)


def is_unsafe(token: str) -> bool:
    return bool(_UNSAFE.search(token))
