"""Inline codes as text that a translator can move, and back.

A code shows as the markup that it wraps (`<b>`, `%s`), or else as a numbered tag (`<g1>`, `</g1>`, `<x2/>`).
"""

import re
from collections import defaultdict, deque
from copy import deepcopy

from ..xml_files import FORBIDDEN, Element, etree, name_of, storable

PAIRED = frozenset({"g", "pc", "hi"})
SINGLE = frozenset({"x", "bx", "ex", "ph", "bpt", "ept", "it", "ut", "sc", "ec"})
OPENING = {"ept": "bpt", "ex": "bx", "ec": "sc"}
# How TMX and XLIFF 1.2 files written here hold a character that XML forbids. XLIFF 2 has `cp` for it.
CHARACTER = "x-char-"


class Codes:
    """The codes of one unit. Its source and target share them, so that a code has the same number in both."""

    def __init__(self) -> None:
        self.numbers: dict[tuple[str, str], int] = {}
        self.shown: list[tuple[str, Element]] = []
        self.opened: dict[tuple[str, str | None], str] = {}

    def text_of(self, element: Element) -> str:
        self.opened.clear()
        return self._flattened(element, defaultdict(int))

    def _flattened(self, element: Element, counts: dict[str, int]) -> str:
        parts = [element.text or ""]
        for child in element:
            name = name_of(child)
            if character := _character(child, name):
                parts.append(character)
            elif name in PAIRED:
                label = self._label(child, name, counts)
                parts += [self._show(f"<{label}>", child), self._flattened(child, counts)]
                parts.append(self._show(f"</{label}>", child))
            elif name in SINGLE:
                numbered = self._numbered(child, name, counts)
                parts.append(self._show(_native(child, name) or numbered, child))
            elif name and child.get("mtype") != "x-sdl-deleted":
                parts.append(self._flattened(child, counts))
            parts.append(child.tail or "")
        return "".join(parts)

    def _numbered(self, element: Element, name: str, counts: dict[str, int]) -> str:
        """An end code takes the number of its start, since only the start is matched across languages."""
        link = element.get("rid") or element.get("startRef") or element.get("i") or element.get("id")
        if label := self.opened.get((OPENING.get(name, ""), link)):
            return f"</{label}>"
        label = self._label(element, name, counts)
        if name not in OPENING.values():
            return f"<{label}/>"
        self.opened[name, link] = label
        return f"<{label}>"

    def _label(self, element: Element, name: str, counts: dict[str, int]) -> str:
        counts[name] += 1
        key = element.get("id") or element.get("x") or element.get("startRef") or element.get("i")
        return name + str(self.numbers.setdefault((name, key or f"#{counts[name]}"), len(self.numbers) + 1))

    def _show(self, token: str, element: Element) -> str:
        self.shown.append((token, element))
        return token


def _native(element: Element, name: str) -> str | None:
    """The markup that a code wraps, unless it is a tool's own: memoQ writes `{}` for bold, and tags in `mq:`."""
    native = "".join(element.itertext())
    is_private = "mq:" in native or (native == "{}" and name != "ph")
    return native if native[:1] in tuple("<{}%$[&\\") and native == native.strip() and not is_private else None


def fill(target: Element, text: str, source: Element) -> bool:
    """Write the text into an empty element with the source's codes, and tell whether they all fitted."""
    codes = Codes()
    source_text = codes.text_of(source)
    waiting: dict[str, deque[Element]] = defaultdict(deque)
    for token, element in codes.shown:
        waiting[token].append(element)
    pattern = "|".join(map(re.escape, sorted(waiting, key=len, reverse=True))) or "(?!)"
    intact = all(text.count(token) == source_text.count(token) for token in waiting)
    stack = [(target, None)]
    for index, piece in enumerate(re.split(f"({pattern})", text)):
        parent, opened = stack[-1]
        if index % 2 == 0 or not waiting[piece]:
            _append(parent, storable(piece))
            continue
        code = waiting[piece].popleft()
        if name_of(code) not in PAIRED:
            parent.append(deepcopy(code))
            parent[-1].tail = None
        elif not piece.startswith("</"):
            stack.append((etree.SubElement(parent, code.tag, code.attrib), code))
        elif code is opened:
            stack.pop()
        else:
            intact = False
    return intact and len(stack) == 1


def with_text(parent: Element, tag: str, text: str, character_tag: str) -> Element:
    """A new child that holds any text, with a `ph`, `x` or `cp` element for each character that XML forbids."""
    element = etree.SubElement(parent, tag)
    element.text, *rest = FORBIDDEN.split(text)
    for index in range(0, len(rest), 2):
        code = f"{ord(rest[index]):04X}"
        attributes = {
            "ph": {"type": CHARACTER + code},
            "x": {"id": f"c{index}", "ctype": CHARACTER + code},
            "cp": {"hex": code},
        }
        etree.SubElement(element, character_tag, attributes[character_tag]).tail = rest[index + 1]
    return element


def _character(element: Element, name: str) -> str | None:
    if name == "cp":
        digits = element.get("hex", "")
    elif name and (kind := element.get("ctype") or element.get("type") or "").startswith(CHARACTER):
        digits = kind.removeprefix(CHARACTER)
    else:
        return None
    code = int(digits, 16) if re.fullmatch("[0-9A-Fa-f]{1,6}", digits) else 0
    return chr(code) if 0 < code < 0xD800 or 0xDFFF < code <= 0x10FFFF else "\ufffd"


def _append(parent: Element, text: str) -> None:
    if (last := next(parent.iterchildren(reversed=True), None)) is not None:
        last.tail = (last.tail or "") + text
    else:
        parent.text = (parent.text or "") + text
