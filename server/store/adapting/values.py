"""Puts a new source's numbers and codes in the place of the old one's."""

import gettext
import re
from collections import Counter
from collections.abc import Callable
from functools import cache

from ....integration.formats.po.plurals import usual_rule
from ....training.codes.code import Code, between
from .outline import Outline, values_of

_DIGITS = re.compile(r"[0-9]+")


def carry(old: Outline, new: Outline, target: str, language: str) -> str | None:
    """Each value that changes must stand in the target as it does in the source, and as often."""
    pairs = list(zip(old.values, new.values, strict=False))
    replacements = {was.text: now.text for was, now in pairs}
    if len(old.values) != len(new.values) or any(replacements[was.text] != now.text for was, now in pairs):
        return None
    if not (changed := [(was, now) for was, now in pairs if was.text != now.text]):
        return target
    found = values_of(target)
    in_source, in_target = (Counter(value.text for value in each) for each in (old.values, found))
    if not all(in_source[was.text] == in_target[was.text] and _fits(was, now, language) for was, now in changed):
        return None
    texts = [replacements.get(value.text, value.text) for value in found]
    return "".join(stretch + text for stretch, text in zip(between(target, found), [*texts, ""], strict=True))


def _fits(was: Code, now: Code, language: str) -> bool:
    if was.kind != "literal":
        return was.role == now.role and "icu" not in (was.kind, now.kind)
    # Another pattern of separators may need the target language's own, and another count another plural form.
    if _DIGITS.sub("0", was.text) != _DIGITS.sub("0", now.text):
        return False
    return not was.text.isdecimal() or _plural_form(was.text, language) == _plural_form(now.text, language)


def _plural_form(number: str, language: str) -> tuple[bool, int]:
    """No rule looks at more than the last few digits, and at whether there are others."""
    count = int(number) if len(number) < 8 else 10**7 + int(number[-7:])
    return count == 1, _form_of(language)(count)


@cache
def _form_of(language: str) -> Callable[[int], int]:
    return gettext.c2py(usual_rule(language).text.partition(" plural=")[2].rstrip(";"))
