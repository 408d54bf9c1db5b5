"""Whether a translation can stand in for its source in a program."""

import re
from collections import Counter
from collections.abc import Iterable

from .finding import UNCLOSED, Code, find_codes

_POSITION = re.compile(r"%(\d+)\$")
_TAG_NAME = re.compile(r"[<\[](/?)([\w:.-]+)")
_MOST_LISTED = 5


def placeholder_problem(source: str, translation: str) -> str | None:
    """A sentence that names what was lost, added or broken, or None if the placeholders are intact."""
    wanted, found = paired_codes(source, translation)
    if _is_unclosed(found) and not _is_unclosed(wanted):
        return f"The translation has {UNCLOSED}: check its braces."
    lost, added = differences(wanted, found)
    if lost or added:
        parts = [f"{verb} {listed(map(_name, codes))}" for verb, codes in (("lacks", lost), ("adds", added)) if codes]
        return f"The translation {' and '.join(parts)}."
    if _arguments(wanted) != _arguments(found):
        order = listed(code.text for code in wanted if code.kind == "printf")
        return f"The placeholders are filled in the order {order}: keep that order, or number them as in %2$s."
    if _is_nested(wanted) and not _is_nested(found):
        return "The translation's tags close in the wrong order."
    if "%%" in source and _bare_percents(translation, found) > _bare_percents(source, wanted):
        return "The translation has a single % where the program needs %%."
    return None


def paired_codes(source: str, translation: str) -> tuple[list[Code], list[Code]]:
    def codes(text: str, other: str) -> list[Code]:
        # Turkish writes five per cent as "%5".
        return [
            code
            for code in find_codes(text, other)
            if code.kind != "numbered" or code.text in other or not re.search(rf"(?<!\d){code.text[1:]}(?!\d)", other)
            if code.key
        ]

    return codes(source, translation), codes(translation, source)


def differences(wanted: list[Code], found: list[Code]) -> tuple[list[Code], list[Code]]:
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
    return code.key if code.kind == "icu" else code.text


def _is_unclosed(codes: list[Code]) -> bool:
    return bool(codes) and codes[-1].key == UNCLOSED


def _arguments(codes: list[Code]) -> set[tuple[int, str]]:
    """Which argument each printf field takes, and as what."""
    if any(code.kind == "icu" for code in codes):
        return set()
    fields = [code.key for code in codes if code.kind == "printf" and code.key[1] != "(" and "#@" not in code.key]
    return {
        (int(match[1]), "%" + field[match.end() :]) if (match := _POSITION.match(field)) else (place, field)
        for place, field in enumerate(fields, 1)
    }


def _is_nested(codes: list[Code]) -> bool:
    tags = [
        match.groups()
        for code in codes
        if code.kind == "tag" and not code.text.endswith("/>") and (match := _TAG_NAME.match(code.text))
    ]
    paired = {name for slash, name in tags if slash}
    opened: list[str] = []
    for slash, name in tags:
        if slash and (not opened or opened.pop() != name):
            return False
        if not slash and name in paired:
            opened.append(name)
    return True


def _bare_percents(text: str, codes: list[Code]) -> int:
    return text.replace("%%", "").count("%") - sum(code.text.count("%") for code in codes)
