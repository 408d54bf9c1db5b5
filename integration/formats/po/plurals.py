"""A language's plural forms: which numbers each serves, and which of a message's two texts it translates."""

import gettext
import re
from dataclasses import dataclass
from functools import lru_cache

from babel.messages.plurals import DEFAULT_PLURAL, PLURALS
from langcodes import Language

from ..languages import parse
from ..plural_forms import MILLION, NUMBERS, Form, form_for

RULE = re.compile(r"\s*nplurals\s*=\s*([1-9])\s*;\s*plural\s*=([^;]+)(?:;[\s;]*)?")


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
    return PluralRule(
        text, tuple(form_for(index, numbers, len(served)) for index, numbers in served.items()), one, many
    )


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
