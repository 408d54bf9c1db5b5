"""Ways to see two texts alike, whatever their script."""

import re
import unicodedata

import regex

from ...selection.words import UNSPACED_LETTER

_WORD = regex.compile(rf"{UNSPACED_LETTER}\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED_LETTER}]+", regex.V1)
_ACCENT = re.compile("[\u0300-\u036f\u0591-\u05bd\u064b-\u0652\u00ad\u200c\u200d]")
# About how many Latin letters one character of a denser script stands for.
_DENSE = [
    (regex.compile(r"\p{Han}"), 3.2),
    (regex.compile(r"\p{Hangul}|\p{Yi}"), 2.2),
    (regex.compile(r"\p{Ethiopic}|\p{Canadian_Aboriginal}|\p{Cherokee}|\p{Vai}"), 1.7),
    (regex.compile(r"\p{Hiragana}|\p{Katakana}"), 1.4),
]


def tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def fold(text: str) -> str:
    """Without case or accents."""
    if text.isascii():
        return text.lower()
    return unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", text).casefold()))


def words(text: str) -> list[str]:
    """Runs of letters and digits. In a script without spaces, each letter stands alone."""
    return _WORD.findall(text)


def length(text: str) -> float:
    """The length in Latin letters or their equivalent."""
    text = tidy(text)
    if text.isascii():
        return len(text)
    return len(text) + sum((weight - 1) * len(script.findall(text)) for script, weight in _DENSE)
