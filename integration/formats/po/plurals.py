"""Which of a language's plural forms translate a message's singular and its plural."""

import gettext
import re
from collections import Counter
from dataclasses import dataclass

from babel.messages.plurals import DEFAULT_PLURAL, PLURALS

from ..languages import parse

RULE = re.compile(r"\s*nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+);?\s*")


@dataclass(frozen=True)
class PluralForms:
    """`simple` tells that the source's two texts are all that the language needs."""

    rule: str
    count: int
    singular: int
    plural: int
    simple: bool


def plural_forms(rule: str | None, tag: str | None) -> PluralForms:
    """From the header's rule, or from the language's if the header has none that works."""
    language = parse(tag or "")
    count, expression = PLURALS.get((language and language.language) or "", DEFAULT_PLURAL)
    usual = f"nplurals={count}; plural={expression};"
    return _understood(rule or "") or _understood(usual) or PluralForms("nplurals=2; plural=(n != 1);", 2, 0, 1, True)


def _understood(rule: str) -> PluralForms | None:
    if not (match := RULE.fullmatch(rule)):
        return None
    try:
        form = gettext.c2py(match[2].strip())
        forms = [form(n) for n in range(200)]
    except (ValueError, SyntaxError, ZeroDivisionError):
        return None
    count, many = int(match[1]), Counter(forms[2:])
    if not all(0 <= each < count for each in forms):
        return None
    plural = max(many, key=lambda each: (each != forms[1], many[each]))
    return PluralForms(rule, count, forms[1], plural, len(many) == 1)
