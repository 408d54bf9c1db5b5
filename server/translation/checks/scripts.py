"""Which scripts a language is written in, and how much of a text is in them."""

from functools import lru_cache

import regex
from langcodes import Language
from langcodes.data_dicts import LIKELY_SUBTAGS

_UNICODE_SCRIPTS = {
    "Hans": "Hani",
    "Hant": "Hani",
    "Jpan": "Hani Hira Kana",
    "Kore": "Hang Hani",
    "Aran": "Arab",
    "Latf": "Latn",
}
# Languages in daily use in several scripts. A tag that names its script, such as sr-Latn, allows that one alone.
_ALSO_WRITTEN_IN = {
    "Latn": "sr kk tt ug crh kaa iu shi tzm zgh ber kok sat rhg bal mni",
    "Cyrl": "az bs uz tk crh kaa cnr sh ug gag",
    "Arab": "az ha ff ku kmr ms pa uz kk ky wo kr knc ace bjn min ks sd",
    "Deva": "ks sd sat",
    "Beng": "mni sat",
    "Mtei": "mni",
    "Tfng": "kab shi tzm taq tmh",
    "Adlm": "ff fuv fuf",
    "Nkoo": "bm dyu man",
    "Mong": "mn",
}
_LETTER = regex.compile(r"[\p{L}--[\p{Common}\p{Inherited}]]", regex.V1)


@lru_cache(maxsize=256)
def base_language(tag: str) -> str:
    return Language.get(tag).language or "und"


@lru_cache(maxsize=256)
def scripts_of(tag: str) -> tuple[str, ...]:
    """ISO 15924 codes, the usual one first. Empty for a language whose script is not on record."""
    language = Language.get(tag)
    if language.script:
        return (language.script,)
    name = base_language(tag)
    if name == "und" or name not in LIKELY_SUBTAGS:
        return ()
    others = [script for script, names in _ALSO_WRITTEN_IN.items() if name in names.split()]
    return tuple(dict.fromkeys([str(language.maximize().script), *others]))


def count_letters(text: str, tag: str) -> tuple[int, int]:
    """How many letters are in the language's scripts, and how many are not. (0, 0) if its scripts are unknown."""
    pattern = _pattern(tag)
    if pattern is None:
        return 0, 0
    letters = "".join(_LETTER.findall(text))
    foreign = len(pattern.sub("", letters))
    return len(letters) - foreign, foreign


@lru_cache(maxsize=256)
def _pattern(tag: str) -> regex.Pattern[str] | None:
    names = [name for script in scripts_of(tag) for name in _UNICODE_SCRIPTS.get(script, script).split()]
    try:
        return regex.compile("[" + "".join(rf"\p{{scx={name}}}" for name in names) + "]+") if names else None
    except regex.error:  # A private script, or one that Unicode does not have.
        return None
