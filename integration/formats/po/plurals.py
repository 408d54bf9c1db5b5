"""A language's plural forms: which numbers each serves, and which of a message's two texts it translates."""

import gettext
import re
from dataclasses import dataclass
from functools import lru_cache

from babel.messages.plurals import DEFAULT_PLURAL, PLURALS
from langcodes import Language

from ..languages import parse

RULE = re.compile(r"\s*nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)(?:;[\s;]*)?")
MILLION = 1_000_000
NUMBERS = (*range(1001), *range(MILLION, 8 * MILLION, MILLION))
SHOWN = 6
# `msgfmt -c` lets a form leave out the number if it serves fewer than this many, up to 1,000.
OFTEN = 5


@dataclass(frozen=True)
class Form:
    """`numbers` are the first few that it serves."""

    label: str
    numbers: tuple[int, ...]
    singular: bool
    """Whether it translates the msgid, and not the msgid_plural."""
    rare: bool
    """Whether it serves so few numbers that its text may say them in words."""


@dataclass(frozen=True)
class PluralRule:
    """`one` and `many` are the forms that stand closest to the English singular and plural."""

    text: str
    forms: tuple[Form, ...]
    one: int
    many: int


@lru_cache(maxsize=256)
def stated_rule(text: str) -> PluralRule | None:
    """A header's Plural-Forms, unless it is broken or still a template's."""
    if not (match := RULE.fullmatch(text)):
        return None
    served: dict[int, list[int]] = {index: [] for index in range(int(match[1]))}
    try:
        form_of = gettext.c2py(match[2].strip())
        for number in NUMBERS:
            served[form_of(number)].append(number)
    except (ValueError, SyntaxError, ZeroDivisionError, KeyError):
        return None
    one = form_of(1)
    many = max(served, key=lambda index: (index != one and len(served[index]) > 1, len(served[index])))
    return PluralRule(text, tuple(_form(index, numbers, len(served)) for index, numbers in served.items()), one, many)


@lru_cache(maxsize=256)
def usual_rule(tag: str | None) -> PluralRule:
    """Babel's rule for the language, or else that of English."""
    language = parse(tag or "") or Language.get("en")
    known = PLURALS.get(f"{language.language}_{language.territory}") or PLURALS.get(language.language or "")
    rule = stated_rule("nplurals={}; plural={};".format(*known or DEFAULT_PLURAL))
    # Gettext's own rules for French and its kin have no form for millions, which would be a third text to pay for.
    if rule and len(rule.forms) == 3 and rule.forms[1].numbers[:1] == (MILLION,):
        rule = stated_rule(f"nplurals=2; plural=(n {'>' if 0 in rule.forms[0].numbers else '!='} 1);")
    assert rule
    return rule


def _form(index: int, numbers: list[int], count: int) -> Form:
    """The label depends on what the rule gives and not on how it is spelled, since paid work is stored under it."""
    if len(numbers) == len(NUMBERS):
        label = "form for every number"
    elif not numbers:
        label = f"form {index}, for fractions: no whole number takes it"
    else:
        listed = ", ".join(map(str, numbers[:SHOWN])) + ", …" * (len(numbers) > SHOWN)
        label = f"form for the number{'s' * (len(numbers) > 1)} {listed}"
    rare = count > 1 and sum(number <= 1000 for number in numbers) < OFTEN
    return Form(label, tuple(numbers[:SHOWN]), 1 in numbers and 2 not in numbers, rare)
