"""The script that a language is written in."""

from functools import lru_cache

import regex
from langcodes.data_dicts import LIKELY_SUBTAGS

from .languages import parse

RIGHT_TO_LEFT_SCRIPTS = frozenset({"Arab", "Aran", "Hebr", "Syrc", "Thaa", "Nkoo", "Adlm", "Rohg", "Mand", "Samr"})
RTL_LETTER = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")


@lru_cache(maxsize=1024)
def script_of(tag: str | None) -> str | None:
    """The ISO 15924 code of the script that the tag names or implies, if that is known."""
    language = parse(tag) if tag else None
    # For a language that it has no data on, `maximize` would answer Latin.
    if language is None or not (language.script or language.language in LIKELY_SUBTAGS):
        return None
    return language.maximize().script
