"""CLDR's plural categories, such as `one` and `few`, by which app formats and ICU messages name their forms."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from babel import Locale, localedata

from .languages import parse
from .options import ReadOptions
from .plural_forms import NUMBERS, Form, form_for, form_unit
from .records import Unit

CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_ICU = re.compile(
    r"\{\s*+\w++\s*+,\s*+(?P<kind>plural|selectordinal)\s*+,|(?<![\w=])(?P<selector>=?\w++)\s*+(?=\{)|[{}]"
)


@lru_cache(maxsize=256)
def forms_of(tag: str | None, ordinal: bool = False) -> dict[str, Form]:
    """By category. A language for which CLDR has no rules gets those of English."""
    language, key = parse(tag or ""), "ordinal_form" if ordinal else "plural_form"
    names = [f"{language.language}_{language.territory}", language.language or ""] if language else []
    rules = (getattr(Locale(name), key) for name in [*names, "en"] if localedata.exists(name) and _has_rules(name))
    rule = next(rules)
    served: dict[str, list[int]] = {each: [] for each in CATEGORIES if each in rule.tags or each == "other"}
    for number in NUMBERS:
        served[rule(number)].append(number)
    forms = {each: form_for(index, numbers, len(served)) for index, (each, numbers) in enumerate(served.items())}
    if ordinal:
        return {each: replace(form, label=f"ordinal {form.label}", rare=False) for each, form in forms.items()}
    return forms


def plural_units(
    entry: Unit, sources: Mapping[str, str], options: ReadOptions, *, ordinal: bool = False, has_zero: bool = False
) -> Iterator[tuple[str, str, Unit]]:
    """Each category of the target language, with the category of `sources` that it translates, and its unit.

    `has_zero` is for a format in which any language may have a text of its own for 0.
    """
    forms, own = forms_of(options.target_lang, ordinal), forms_of(options.source_lang, ordinal)
    if has_zero and "zero" in sources and "zero" not in own and "zero" not in forms:
        forms = {"zero": form_for(0, [0], 2)} | forms
    for index, (category, form) in enumerate(forms.items()):
        # Russian's `other` is for fractions alone, so its `many` is the text that an English plural translates.
        plural = "many" if "many" in sources and not own["other"].numbers and form.numbers else "other"
        is_alike = form.numbers == (0,) or (category in own and category not in ("one", "other"))
        taken = "one" if form.singular else category if is_alike else plural
        taken = taken if taken in sources else plural
        other = sources.get("one", sources[plural]) if taken == plural else sources[plural]
        yield category, taken, form_unit(entry, form, sources[taken], other, is_first=index == 0)


def icu_note(source: str, language: str | None) -> str | None:
    """Asks for the branches that an ICU message needs in this language, if the source lacks any."""
    if lacking := _lacking(source, language):
        return f"Add these plural branches: {'; '.join(f'{name}, the {form.label}' for name, form in lacking.items())}."
    return None


def icu_problem(source: str, translation: str, source_lang: str, target_lang: str) -> str | None:
    """A source that does without a branch of its own language, as "Files: #" can, lets its translation do so too."""
    if (lacking := _lacking(translation, target_lang)) and not _lacking(source, source_lang):
        return f"The translation lacks the plural branch{'es' * (len(lacking) > 1)} {', '.join(lacking)}."
    return None


def _has_rules(locale: str) -> bool:
    """Babel gives a language without rules those of CLDR's root, which look like those of Japanese."""
    return Locale(locale).plural_form is not Locale("root").plural_form


def _lacking(text: str, language: str | None) -> dict[str, Form]:
    """ICU falls back on `other`, which is right for millions and fractions. `=1` can stand in for `one`."""
    return {
        category: form
        for kind, selectors in _icu_plurals(text)
        for category, form in forms_of(language, kind == "selectordinal").items()
        if category != "other" and category not in selectors
        if any(number <= 1000 and f"={number}" not in selectors for number in form.numbers)
    }


def _icu_plurals(text: str) -> Iterator[tuple[str, set[str]]]:
    """The kind and the selectors of each plural in an ICU message."""
    opened: list[tuple[str | None, set[str]]] = []
    for match in _ICU.finditer(text if "{" in text else ""):
        if match["selector"]:
            if opened:
                opened[-1][1].add(match["selector"])
        elif match[0] != "}":
            opened.append((match["kind"], set()))
        elif opened:
            kind, selectors = opened.pop()
            if kind:
                yield kind, selectors
