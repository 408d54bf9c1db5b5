"""Recognises a number that is written out, from Unicode CLDR's spelling rules."""

import re
from contextlib import suppress
from decimal import Decimal
from functools import lru_cache

from unicode_rbnf import FormatPurpose, RbnfEngine
from unicode_rbnf.engine import RbnfError

from ..folding import fold
from .scripts import base_language

_CLDR_NAMES = {"tl": "fil", "nb": "no"}
_PURPOSES = (FormatPurpose.CARDINAL, FormatPurpose.ORDINAL, FormatPurpose.YEAR)
_ROMAN_UNITS = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")


def can_spell(language: str) -> bool:
    return _engine(language) is not None


def is_spelled(value: Decimal, folded: str, language: str) -> bool:
    """Whether the folded text has the number in words, or in Roman numerals as in "XIXe siècle"."""
    if not 0 <= value <= 10**12 or value != int(value):
        return False
    number = int(value)
    if 1 < number < 40 and re.search(rf"\b{'x' * (number // 10)}{_ROMAN_UNITS[number % 10]}(?:e|eme)?\b", folded):
        return True
    letters = re.sub(r"\W", "", folded)
    # Only a long word is safe to look for inside other words.
    return any(
        word in letters if len(word) > 4 or not word.isascii() else re.search(rf"\b{word}", folded)
        for word in _spellings(number, language)
    )


@lru_cache(maxsize=4096)
def _spellings(number: int, language: str) -> frozenset[str]:
    words: set[str] = set()
    if engine := _engine(language):
        for purpose in _PURPOSES:
            with suppress(ValueError, RbnfError, RecursionError):  # The language has no such rules.
                words.update(engine.format_number(number, purpose).text_by_ruleset.values())
    plain = {re.sub(r"\W", "", fold(word)) for word in words}
    # The last letter of a long word often changes with its case or gender.
    return frozenset(word[:-1] if len(word) > 5 else word for word in plain if word)


@lru_cache(maxsize=64)
def _engine(tag: str) -> RbnfEngine | None:
    language = base_language(tag)
    language = _CLDR_NAMES.get(language, language)
    return RbnfEngine.for_language(language) if language in RbnfEngine.get_supported_languages() else None
