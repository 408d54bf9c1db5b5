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
# ICU has a dictionary for each of these scripts.
_DICTIONARY_SCRIPTS = r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_DICTIONARY_RUN = rf"[\p{{L}}&&{_DICTIONARY_SCRIPTS}][[\p{{L}}\p{{M}}]&&{_DICTIONARY_SCRIPTS}]*+"
_NEEDS_DICTIONARY = regex.compile(_DICTIONARY_RUN, regex.V1)
_TIBETAN_SYLLABLE = r"[\p{L}&&\p{Tibetan}][[\p{L}\p{M}]&&\p{Tibetan}]*+"
# The commonest Han and kana letters are tried by range first, which is quicker.
_WORD = regex.compile(
    rf"{_MARKS}(?:(?:[\u4e00-\u9fff\u3041-\u3096]|{_DICTIONARY_RUN}|{_TIBETAN_SYLLABLE}|{UNSPACED_LETTER}){_MARKS}"
    rf"|[^ {UNSPACED_LETTER}]+)|[^ ]+",
    regex.V1,
)
# Clears most of the world's spaced text, and emoji, far faster than a test of Unicode properties can.
_MAYBE_UNSPACED = re.compile("[^\x00-\u0dff\u10a0-\u177f\u1e00-\u2fff\uac00-\ud7ff\ufb00-\ufeff\U0001f000-\U0001faff]")
_PUNCTUATION = regex.compile(r"[^\p{L}\p{M}\p{N}\s]+")
# Tibetan's marks between syllables part words as a space does.
_SEPARATORS = re.compile("[\u0f0b-\u0f14]")


def split_words(text: str) -> list[str]:
    """Split at whitespace, and inside the scripts that are written without spaces.

    Thai, Lao, Khmer and Burmese are split into words, Tibetan into syllables, and Chinese and Japanese into letters.
    Marks and punctuation stay with their letter, and a Latin name or a number inside such text is one word.
    """
    runs = text.split()
    if text.isascii() or not _MAYBE_UNSPACED.search(text) or not _UNSPACED.search(text):
        return runs
    return _WORD.findall(_NEEDS_DICTIONARY.sub(_with_spaces, " ".join(runs)))


def count_words(text: str) -> int:
    """What a segment costs."""
    return len(split_words(text))


def plain_words(text: str) -> list[str]:
    """The words without case or punctuation, for comparing what two segments say."""
    return split_words(_PUNCTUATION.sub("", _SEPARATORS.sub(" ", text.casefold())))


def _with_spaces(run: regex.Match[str]) -> str:
    from icu4py.breakers import WordBreaker  # loads 40 MB of libraries, which spaced text never needs

    return " ".join(WordBreaker(run[0], "und"))
