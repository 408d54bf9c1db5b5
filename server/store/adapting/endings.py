"""Gives a translation the final punctuation of a new source, as the target language writes it."""

from functools import cache

import langcodes

from .outline import ENDINGS

_PLAIN = str.maketrans("。：；，！？।۔؛،؟", ".:;,!?..;,?", " \u00a0\u202f")
_LIKE_LATIN = {"Latn", "Cyrl", "Hebr", "Kore", "Geor", "Taml", "Telu", "Knda", "Mlym", "Gujr", "Sinh"}
_WIDE = {".": "。", ":": "：", "!": "！"}
_BY_SCRIPT = {"Hans": _WIDE, "Hant": _WIDE, "Jpan": _WIDE, "Grek": {}, "Arab": {}, "Beng": {".": "।"}}
_BY_LANGUAGE = {
    "fr": {":": "\u00a0:", "!": "\u00a0!"},
    "fr-CA": {":": "\u00a0:"},
    "es": {"!": None},  # it opens with ¡, and where is not certain
    "ur": {".": "۔"},
    "hi": {".": "।"},
    "ne": {".": "।"},
}


def carry(old: str, new: str, target: str, language: str) -> str | None:
    """A question is worded differently in most languages, so a question mark is never added or taken away."""
    was, now, body = _plain(old), _plain(new), target.rstrip(ENDINGS)
    if old == new:
        return target
    if _plain(target[len(body) :]) != was or "?" in was + now or "¡" in target:
        return None
    if not now:
        return body
    if (marks := _marks(language)) is None or now not in (".", ":", "!", "…"):
        return None
    mark = marks.get(now, "..." if new == "..." else now)
    return mark and body + mark


def _plain(ending: str) -> str:
    return ending.translate(_PLAIN).replace("...", "…")


@cache
def _marks(tag: str) -> dict[str, str | None] | None:
    """The marks that the language does not write as English does. None if they are not known."""
    language = langcodes.get(tag).maximize()
    own = _BY_LANGUAGE.get(f"{language.language}-{language.territory}") or _BY_LANGUAGE.get(language.language or "")
    found = own or ({} if language.script in _LIKE_LATIN else _BY_SCRIPT.get(language.script or ""))
    return None if found is None else dict(found)
