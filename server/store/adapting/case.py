"""Gives a translation the capitals of a new source."""

import re

import langcodes

from ....training.codes.code import between
from .outline import values_of

_WORD = re.compile(r"[^\W\d_]+")
SHORTEST_HEADING = 4
"""Fewer capitals than this are likely to be an abbreviation, as in IT and US."""
_CAPITALISE_NOUNS = {"de", "lb", "gsw", "nds"}
_OWN_CAPITALS = {"tr", "az", "crh", "el", "ka", "ga"}  # str.upper() and str.lower() are wrong for these


def carry(old: str, new: str, target: str, tag: str) -> str | None:
    """`old` and `new` are wordings that differ at most in case."""
    if old == new:
        return target
    language = langcodes.get(tag).language
    if old.isupper() or language in _OWN_CAPITALS:
        return None
    if new.isupper():
        return _in_capitals(target) if sum(map(str.isalpha, new)) >= SHORTEST_HEADING else None
    was, now, kept = _WORD.findall(old), _WORD.findall(new), set(_WORD.findall(target))
    changed = [(at, *pair) for at, pair in enumerate(zip(was, now, strict=False)) if pair[0] != pair[1]]
    # Capitals within a sentence are a style of the source's language, unless the translation has the very word.
    if any(before[1:] != after[1:] or (at and before in kept) for at, before, after in changed):
        return None
    if not changed or changed[0][0]:
        return target
    if not (old[0].isalpha() and target[0].isalpha()):
        return None
    if new[0].isupper():
        return target[0].title() + target[1:]
    first = _WORD.findall(target)[0]
    is_name = first in now or first[1:] != first[1:].lower()
    return target if is_name or language in _CAPITALISE_NOUNS else target[0].lower() + target[1:]


def _in_capitals(target: str) -> str:
    values = values_of(target)
    texts = [*(value.text for value in values), ""]
    return "".join(stretch.upper() + text for stretch, text in zip(between(target, values), texts, strict=True))
