"""Finds segments that are not worth a translator's time."""

import regex

from .words import UNSPACED_LETTER

NO_WORDS = "without words"
BARE_URL = "only a URL"
BARE_NUMBER = "only a number"
TOO_LONG = "too long"

_URL = regex.compile(
    rf"(?:(?<![a-z0-9+.-])[a-z][a-z0-9+.-]*+://|\bwww\.|\bmailto:)[\S--{UNSPACED_LETTER}]+"
    r"|(?<![a-z0-9_.+-])[a-z0-9_.+-]++@[a-z0-9-]++\.[a-z0-9.-]+",
    regex.V1 | regex.IGNORECASE,
)
# Tags, entities, brace fields and printf fields: their letters are not words.
_CODE = regex.compile(
    r"</?[A-Za-z][\w:-]*+(?:\s[^<>=]*+=[^<>]*+|\s?/)?>|&#?\w++;|\$?\{[\w.:!$]*+\}"
    r"|%(?:\(\w++\)|\d++\$)?[-+#.\d]*+(?:ll?|z)?[sdiufgxc@]"
)
_LETTER = regex.compile(r"\p{L}")
_DIGIT = regex.compile(r"\p{N}")


def junk_reason(text: str, words: int, max_words: int) -> str | None:
    if words > max_words:
        return TOO_LONG
    if any(map(str.isalpha, text.split(maxsplit=3))):
        return None
    rest, urls = _URL.subn(" ", _CODE.sub(" ", text))
    if _LETTER.search(rest):
        return None
    if urls:
        return BARE_URL
    return BARE_NUMBER if _DIGIT.search(rest) else NO_WORDS
