"""What a word is: the unit that translators are paid in, and that the text strategies count."""

import re

import regex

# Line_Break=SA is Unicode's class for Thai, Lao, Khmer, Myanmar and the Tai scripts. Korean is written with spaces.
UNSPACED_LETTER = (
    r"[[\p{L}\p{Nl}]&&[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Line_Break=SA}"
    r"\p{Tibetan}\p{Yi}\p{Javanese}\p{Balinese}]--[\x00-\u0dff]]"
)
_UNSPACED = regex.compile(UNSPACED_LETTER, regex.V1)
_MARKS = r"[^ \p{L}\p{N}]*+"
# The commonest Han, kana and Thai letters are tried by range first, which is quicker.
_WORD = regex.compile(
    rf"{_MARKS}(?:[\u4e00-\u9fff\u3041-\u3096\u0e01-\u0e30]{_MARKS}|{UNSPACED_LETTER}{_MARKS}|[^ {UNSPACED_LETTER}]+)"
    r"|[^ ]+",
    regex.V1,
)
# Clears most of the world's spaced text, and emoji, far faster than a test of Unicode properties can.
_MAYBE_UNSPACED = re.compile("[^\x00-\u0dff\u10a0-\u177f\u1e00-\u2fff\uac00-\ud7ff\ufb00-\ufeff\U0001f000-\U0001faff]")
_PUNCTUATION = regex.compile(r"[^\p{L}\p{M}\p{N}\s]+")


def split_words(text: str) -> list[str]:
    """Split at whitespace, and after each letter of a script that is written without spaces.

    Marks and punctuation stay with their letter, and a Latin name or a number inside such text is one word.
    """
    runs = text.split()
    if text.isascii() or not _MAYBE_UNSPACED.search(text) or not _UNSPACED.search(text):
        return runs
    return _WORD.findall(" ".join(runs))


def count_words(text: str) -> int:
    """What a segment costs."""
    return len(split_words(text))


def plain_words(text: str) -> list[str]:
    """The words without case or punctuation, for comparing what two segments say."""
    return split_words(_PUNCTUATION.sub("", text.casefold()))
