"""Ways to see two texts alike, whatever their script."""

import regex

from ...selection.words import UNSPACED_LETTER
from ...training.terms.folding import fold as fold
from ..text import normalize

_WORD = regex.compile(rf"{UNSPACED_LETTER}\p{{M}}*|[[\p{{L}}\p{{M}}\p{{N}}]--{UNSPACED_LETTER}]+", regex.V1)
# About how many Latin letters one character of a denser script stands for.
_DENSE = [
    (regex.compile(r"\p{Han}"), 3.2),
    (regex.compile(r"\p{Hangul}|\p{Yi}"), 2.2),
    (regex.compile(r"\p{Ethiopic}|\p{Canadian_Aboriginal}|\p{Cherokee}|\p{Vai}"), 1.7),
    (regex.compile(r"\p{Hiragana}|\p{Katakana}"), 1.4),
]


def words(text: str) -> list[str]:
    """Runs of letters and digits. In a script without spaces, each letter stands alone."""
    return _WORD.findall(text)


def word_matches(text: str) -> list[tuple[str, int, int]]:
    """The same words, each with its start and end."""
    return [(match[0], *match.span()) for match in _WORD.finditer(text)]


def length(text: str) -> float:
    """The length in Latin letters or their equivalent."""
    text = normalize(text)
    if text.isascii():
        return len(text)
    return len(text) + sum((weight - 1) * len(script.findall(text)) for script, weight in _DENSE)
