"""The published translation models that cover a pair of languages."""

from collections.abc import Sequence
from contextlib import suppress

from ..errors import ModelError
from .direction import is_t5_pair
from .families import M2M100, NLLB, Family
from .inspection import card_of, family_of
from .languages import match, parse, script_of
from .weight_files import ModelSize

OPUS_MT_SIZE = ModelSize(75_000_000, 300_000_000)
"""Of the usual model for one pair."""

_T5, _M2M100 = "google-t5/t5-small", "facebook/m2m100_418M"
_NLLB, _MADLAD = "facebook/nllb-200-distilled-600M", "google/madlad400-3b-mt"


def opus_mt_name(source_lang: str, target_lang: str) -> str:
    """Such a model exists only for some pairs."""
    return f"Helsinki-NLP/opus-mt-{parse(source_lang).language}-{parse(target_lang).language}"


def commercial_choices(source_lang: str, target_lang: str) -> list[str]:
    """The small ones whose licence allows any use. It needs no network."""
    covers = {_M2M100: _has(_codes(M2M100), source_lang, target_lang), _T5: is_t5_pair(source_lang, target_lang)}
    return [name for name, is_covered in covers.items() if is_covered]


def covering(source_lang: str, target_lang: str) -> list[str]:
    """Smallest first. opus-mt and MADLAD are left out if the hub does not answer for them."""
    names, codes = list[str](), {_M2M100: _codes(M2M100), _NLLB: _codes(NLLB)}
    with suppress(ModelError):
        family_of(name := opus_mt_name(source_lang, target_lang))
        names.append(name)
    with suppress(ModelError):
        codes[_MADLAD] = [str(code) for code in card_of(_MADLAD).get("language") or ()]
    return names + [name for name, own in codes.items() if _has(own, source_lang, target_lang)]


def _codes(family: Family) -> Sequence[str]:
    return family.languages.trained if family.languages else ()


def _has(codes: Sequence[str], *tags: str) -> bool:
    return all((code := match(tag, codes)) and script_of(code) == script_of(tag) for tag in tags)
