"""Inline codes as text that a translator can move.

A code shows as the markup that it wraps (`<b>`, `%s`), or else as a numbered tag (`<g1>`, `</g1>`, `<x2/>`).
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from textwrap import shorten
from typing import Literal, NamedTuple

from ..xml_files import Element, name_of

PAIRED = frozenset({"g", "pc", "hi"})
SINGLE = frozenset({"x", "bx", "ex", "ph", "bpt", "ept", "it", "ut", "sc", "ec"})
# These mark a stretch of the text, such as a term or a comment, and add nothing to it.
ANNOTATIONS = frozenset({"mrk", "sm", "em"})
OPENING = {"ept": "bpt", "ex": "bx", "ec": "sc"}
# How TMX and XLIFF 1.2 files written here hold a character that XML forbids. XLIFF 2 has `cp` for it.
CHARACTER = "x-char-"
# What ends the id of a repeated code in XLIFF 2, where ids are unique.
COPY = "-copy"
COPY_NUMBER = re.compile(rf"{COPY}\d+$")
# The attributes that tell what a code stands for, the most readable first. XLIFF 2's `dataRef` names a `data` element.
EQUIVALENTS = ("equiv-text", "disp", "dataRef", "equiv")


class Piece(NamedTuple):
    """A stretch of text, or what shows for a code. A code that holds text has a piece for its start and its end."""

    text: str
    code: Element | None = None
    side: Literal["", "Start", "End"] = ""


class Codes:
    """The codes of one segment. Its source and target share them, so that a code has the same number in both."""

    def __init__(self) -> None:
        self._numbers: dict[tuple[str, str], int] = {}
        self._opened: dict[tuple[str, str | None], str] = {}

    def pieces_of(self, element: Element) -> list[Piece]:
        self._opened.clear()
        return list(self._pieces(element, defaultdict(int)))

    def text_of(self, element: Element) -> str:
        return joined(self.pieces_of(element)) if len(element) else element.text or ""

    def _pieces(self, element: Element, counts: dict[str, int]) -> Iterator[Piece]:
        yield Piece(element.text or "")
        for child in element:
            name = name_of(child)
            if not name or child.get("mtype") == "x-sdl-deleted":
                pass
            elif character := _character(child, name):
                yield Piece(character)
            elif name in ANNOTATIONS and not _is_protected(child):
                yield from self._pieces(child, counts)
            elif name in PAIRED or (name not in SINGLE and name != "mrk" and (child.text or len(child))):
                label = self._label(child, name, counts)
                yield Piece(f"<{label}>", child, "Start")
                yield from self._pieces(child, counts)
                yield Piece(f"</{label}>", child, "End")
            else:
                numbered = self._numbered(child, name, counts)
                yield Piece(_native(child, name) or numbered, child)
            yield Piece(child.tail or "")

    def _numbered(self, element: Element, name: str, counts: dict[str, int]) -> str:
        """An end code takes the number of its start, since only the start is matched across languages."""
        link = element.get("rid") or element.get("startRef") or element.get("i") or element.get("id")
        if label := self._opened.get((OPENING.get(name, ""), link)):
            return f"</{label}>"
        label = self._label(element, name, counts)
        if name not in OPENING.values():
            return f"<{label}/>"
        self._opened[name, link] = label
        return f"<{label}>"

    def _label(self, element: Element, name: str, counts: dict[str, int]) -> str:
        counts[name] += 1
        keys = map(element.get, ("copyOf", "id", "x", "startRef", "i", "mid"))
        key = COPY_NUMBER.sub("", next(filter(None, keys), f"#{counts[name]}"))
        return name + str(self._numbers.setdefault((name, key), len(self._numbers) + 1))


def joined(pieces: list[Piece]) -> str:
    return "".join([piece.text for piece in pieces])


def legend(pieces: list[Piece], data: Mapping[str, str]) -> list[str]:
    """A line for each numbered tag of which the file says what it stands for. `data` is XLIFF 2's original data."""
    lines = {}
    for shown, code, side in pieces:
        if code is None:
            continue
        named = {name: code.get(name + side, "") for name in EQUIVALENTS}
        named["dataRef"] = data.get(named["dataRef"], "")
        wrapped = "" if side else "".join(code.itertext())
        meaning = next(filter(None, named.values()), "" if wrapped == "{}" else wrapped)
        if shown != wrapped and meaning.strip():
            words = " ".join(meaning.split())
            lines[shown] = f"{shown} stands for {words[:200]}{'…' * (len(words) > 200)}"
    return list(lines.values())


def unshown(pieces: list[Piece]) -> str | None:
    """Why a person must check any translation of these pieces."""
    for shown, code, side in pieces:
        if code is None or side:
            continue
        if name_of(code) == "cp":
            return f"{shown} is not a valid character"
        if flows := " ".join("".join(each.itertext()) for each in code.iterchildren("{*}sub")).strip():
            return f"an inline code holds text that is not translated with the rest: “{shorten(flows, 80)}”"
    return None


def has_only_codes(pieces: list[Piece]) -> bool:
    words = joined([piece for piece in pieces if piece.code is None])
    return any(piece.code is not None for piece in pieces) and not any(map(str.isalnum, words)) and not unshown(pieces)


def _is_protected(mark: Element) -> bool:
    return mark.get("mtype") == "protected" or mark.get("translate") == "no"


def _native(element: Element, name: str) -> str | None:
    """The markup that a code wraps, unless it is a tool's own: memoQ writes `{}` for bold, and tags in `mq:`."""
    native = "".join(element.itertext())
    is_private = "mq:" in native or (native == "{}" and name != "ph")
    is_markup = native[:1] in tuple("<{}%$[&\\") and native == native.strip() and "\n" not in native
    return native if is_markup and not is_private else None


def _character(element: Element, name: str) -> str | None:
    if name == "cp":
        digits = element.get("hex", "")
    elif (kind := element.get("ctype") or element.get("type") or "").startswith(CHARACTER):
        digits = kind.removeprefix(CHARACTER)
    else:
        return None
    code = int(digits, 16) if re.fullmatch("[0-9A-Fa-f]{1,6}", digits) else -1
    return chr(code) if 0 <= code < 0xD800 or 0xDFFF < code <= 0x10FFFF else None
