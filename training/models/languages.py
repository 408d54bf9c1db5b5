"""Finds a user's language tag among a model's own codes, however each spells it."""

from collections.abc import Iterable

import langcodes
from babel import Locale
from langcodes import Language

from ..errors import ModelError

# Codes that models use for a language, and that CLDR does not tie to its everyday tag.
_SAME_LANGUAGE = {"fuv": "ff", "no": "nb", "ns": "nso", "pbt": "ps", "quy": "qu"}
_SAME_TAG = {"pob": "pt-BR"}  # OPUS made this code up.
_SAME_SCRIPT = {"Hang": "Kore"}
_FARTHEST_FALLBACK = 40


def parse(tag: str) -> Language:
    if (language := _parse(tag)) is None:
        raise ModelError(f"{tag!r} is not a language tag. Use one such as de, pt-BR or hat_Latn.")
    return language


def name_of(tag: str) -> str:
    """The language's English name, or its code if it has none."""
    # langcodes has names too, but loads hundreds of megabytes to give one.
    language, names = parse(tag), Locale("en").languages
    return names.get(language.language) or names.get(language.prefer_macrolanguage().language) or str(language.language)


def full_name_of(tag: str) -> str:
    """With the script and the region that the tag names, such as "Portuguese (Brazil)"."""
    language, english = parse(tag), Locale("en")
    details = filter(None, [english.scripts.get(language.script), english.territories.get(language.territory)])
    return f"{name_of(tag)} ({', '.join(details)})".removesuffix(" ()")


def three_letters(tag: str) -> str:
    """The ISO 639-3 code of the language as it was written: `tw` is twi, although CLDR folds it into Akan."""
    written = Language.get(tag, normalize=False)
    try:
        return written.to_alpha3()
    except LookupError:
        return str(written.language)


def script_of(tag: str) -> str:
    """The script that the tag names, or else the usual one."""
    script = str(parse(tag).maximize().script)
    return _SAME_SCRIPT.get(script, script)


def match(tag: str, codes: Iterable[str]) -> str | None:
    """The code for the tag's language. A code in another script is none, if both name their script."""
    wanted = parse(tag)

    def fit(code: str) -> tuple[bool, ...]:
        territory = parse(code).territory
        same_territory = territory == wanted.territory
        return (
            script_of(code) == script_of(tag),
            same_territory,
            bool(parse(code).script),  # Beside >>cmn_Hans<<, Marian's >>zho<< writes either script.
            three_letters(code) == three_letters(tag),
            not territory,
        )

    candidates = [
        code
        for code in _same_language(tag, codes)
        if not (wanted.script and parse(code).script) or script_of(code) == script_of(tag)
    ]
    return max(candidates, key=fit, default=None)


def nearest(tag: str, codes: Iterable[str]) -> str | None:
    """The same language in another script, or else the one that CLDR says its readers also read: French for ht."""
    known = [code for code in codes if _parse(code)]
    if same := _same_language(tag, known):
        return same[0]
    by_language = {_language(code): code for code in known if script_of(code) == script_of(tag)}
    closest = langcodes.closest_supported_match(_language(tag), list(by_language), _FARTHEST_FALLBACK)
    # English is CLDR's fallback for many languages that it does not resemble.
    return match(closest, known) if closest and closest != "en" else None


def _same_language(tag: str, codes: Iterable[str]) -> list[str]:
    return [code for code in sorted(codes) if _parse(code) and _language(code) == _language(tag)]


def _language(tag: str) -> str:
    language = str(parse(tag).prefer_macrolanguage().language)
    return _SAME_LANGUAGE.get(language, language)


def _parse(tag: str) -> Language | None:
    try:
        language = Language.get(_SAME_TAG.get(tag, tag))
    except ValueError:
        return None
    return language if language.language and language.language.isalpha() else None
