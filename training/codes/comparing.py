"""Whether a translation can stand in for its source in a program."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from .code import Code, found_in
from .finding import UNCLOSED, find_codes
from .markup import find_markup
from .patterns import SlowPatternError, pattern_codes

_POSITION = re.compile(r"%(\d+)\$")
_TAKES_NO_PLACE = re.compile(r"%(?:\(|#@|<(?!PRI)|\d+!|L?n$|(?:\d+\$)?m$|\w+%)")
_TIME_FIELD = re.compile(r"%[-_^#0EO]?[YyHIMBZTRDVUWjkl]|%[-_^]d")
_URL_ESCAPE = re.compile(r"%[\dA-Fa-f]{2}")
_MOST_LISTED = 5


def placeholder_problem(
    source: str, translation: str, patterns: Sequence[str] = (), also_source: str | None = None
) -> str | None:
    """A sentence that names what was lost, added or broken, or None if the placeholders are intact.

    `patterns` are the project's own codes. The translation may have the placeholders of `also_source` in place of
    the source's, as a plural form may have those of its entry's other text.
    """
    try:
        problem = _problem(source, translation, patterns)
        return problem if also_source is None or (problem and _problem(also_source, translation, patterns)) else None
    except SlowPatternError as error:
        return str(error)


def _problem(source: str, translation: str, patterns: Sequence[str]) -> str | None:
    wanted, found = _compared(source, translation, patterns), _compared(translation, source, patterns)
    if any(_TIME_FIELD.fullmatch(code.text) for code in wanted) and any(code.kind == "printf" for code in found):
        # Each language writes dates and times with its own fields, in its own order.
        wanted, found = ([code for code in codes if code.kind != "printf"] for codes in (wanted, found))
    if _is_unclosed(found) and not _is_unclosed(wanted):
        return f"The translation has {UNCLOSED}: check its braces."
    lost, added = _differences(wanted, found)
    added = [code for code in added if code.kind != "address"]  # Translators add where to report their own mistakes.
    if lost or added:
        parts = [f"{verb} {listed(map(_name, codes))}" for verb, codes in (("lacks", lost), ("adds", added)) if codes]
        return f"The translation {' and '.join(parts)}."
    if _arguments(wanted) != _arguments(found):
        order = listed(code.text for code in wanted if code.kind == "printf")
        return f"The placeholders are filled in the order {order}: keep that order, or number them as in %2$s."
    if _is_nested(wanted) and not _is_nested(found):
        return "The translation's tags close in the wrong order."
    if "%%" in source and _bare_percents(translation) > _bare_percents(source):
        return "The translation has a single % where the program needs %%."
    return None


def _compared(text: str, other: str, patterns: Sequence[str]) -> list[Code]:
    """The codes of `text` that the other side of the pair must have too."""
    markup = find_markup(text)
    in_urls = {
        code.start + escape.start()
        for code in markup
        if code.kind in ("address", "link")
        for escape in _URL_ESCAPE.finditer(code.text)
    }
    fields = [code for code in find_codes(text, other) if code.start not in in_urls]
    numbers = set(re.findall(r"\d+", other)) if "%" in text else set()
    numbered = found_in(other, (code.text for code in fields if code.kind == "numbered"))
    quoted = found_in(other, (code.key for code in markup if code.kind == "span"))

    def is_prose(code: Code) -> bool:
        if code.kind == "numbered" and code.text not in numbered:
            return code.text[1:] in numbers  # Turkish writes five per cent as "%5".
        # In a program's messages, people rightly turn single backticks into their own quotation marks.
        return code.kind == "span" and code.text[1:-1] == code.key and code.key in quoted

    return [code for code in (*markup, *pattern_codes(text, patterns), *fields) if code.key and not is_prose(code)]


def _differences(wanted: list[Code], found: list[Code]) -> tuple[list[Code], list[Code]]:
    """The source's codes that are lost, and the translation's that are added, each in order."""
    # Languages have different numbers of plural branches, so an ICU message may repeat a code any number of times.
    repeatable = any(code.kind == "icu" for code in wanted)
    by_position = all(_POSITION.match(code.key) for code in wanted + found if code.kind == "printf")

    def key(code: Code) -> str:
        return code.key if by_position or code.kind != "printf" else _POSITION.sub("%", code.key)

    def surplus(codes: list[Code], others: list[Code]) -> list[Code]:
        left, extra = Counter(map(key, others)), []
        for code in codes:
            if not left[key(code)]:
                extra.append(code)
            elif not repeatable:
                left[key(code)] -= 1
        return extra

    return surplus(wanted, found), surplus(found, wanted)


def listed(names: Iterable[str]) -> str:
    names = [name if len(name) <= 60 else name[:59] + "…" for name in names]
    more = len(names) - _MOST_LISTED
    return ", ".join(names[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")


def _name(code: Code) -> str:
    if code.kind == "link" and code.role == "close":
        return f"{code.name}…{code.text}"
    return code.key if code.kind in ("icu", "address") else code.text


def _is_unclosed(codes: list[Code]) -> bool:
    return bool(codes) and codes[-1].key == UNCLOSED


def _arguments(codes: list[Code]) -> set[tuple[int, str]]:
    """Which argument each printf field takes, and as what."""
    if any(code.kind == "icu" for code in codes):
        return set()
    fields = [code.key for code in codes if code.kind == "printf" and not _TAKES_NO_PLACE.match(code.key)]
    return {
        (int(match[1]), "%" + field[match.end() :]) if (match := _POSITION.match(field)) else (place, field)
        for place, field in enumerate(fields, 1)
    }


def _is_nested(codes: list[Code]) -> bool:
    opened: list[str] = []
    for tag in (code for code in codes if code.kind == "tag"):
        if tag.role == "close" and (not opened or opened.pop() != tag.name):
            return False
        if tag.role == "open":
            opened.append(tag.name)
    return True


def _bare_percents(text: str) -> int:
    return text.count("%") - sum(code.text.count("%") for code in find_codes(text))
