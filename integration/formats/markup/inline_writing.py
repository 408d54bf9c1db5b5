"""Turn a text back into XML, with inline codes in the places of its tags."""

import re
from collections import Counter, defaultdict

from ..xml_files import FORBIDDEN, Element, etree
from .editing import Editor, new_element, with_attributes
from .inline import CHARACTER, COPY, PAIRED, SINGLE, Codes, Piece, joined

NUMBERED = rf"</?(?:{'|'.join(sorted(PAIRED | SINGLE))})\d+/?>"
ICU_PLURAL = re.compile(r"\{\s*+\w++\s*+,\s*+(?:plural|selectordinal)\s*+,")


def with_codes(text: str, source: Element, editor: Editor, second: bool) -> tuple[str, bool]:
    """The markup of a target with the source's codes, and whether they all fitted. `second` means XLIFF 2."""
    pieces = Codes().pieces_of(source)
    tokens = sorted({piece.text for piece in pieces if piece.code is not None}, key=len, reverse=True)
    token = re.compile(f"({'|'.join([*map(re.escape, tokens), NUMBERED, FORBIDDEN.pattern[1:-1]])})")
    # What each token is in the source, in order. The same `%s` may be a code in one place and text in another.
    known: dict[str, list[Piece]] = defaultdict(list)
    for piece in pieces:
        for each in [piece] if piece.code is not None else map(Piece, token.findall(piece.text)):
            known[each.text].append(each)
    parts, unclosed, used, fits = [], [], Counter[str](), True
    for index, part in enumerate(token.split(text)):
        if index % 2 == 0:
            parts.append(editor.escaped(part))
            continue
        choices = known.get(part, [Piece(part)])
        _, code, side = choices[min(used[part], len(choices) - 1)]
        used[part] += 1
        if code is None and FORBIDDEN.match(part):
            name = "cp" if second else "x"
            parts.append(new_element(name, source, _character_attributes(name, part, index)))
        elif code is None:
            parts.append(editor.escaped(part))
        elif side != "End":
            markup = editor.tags(code)[0] if side else editor.markup(code)
            copies = max(used[part] - len(choices), 0)
            fits = fits and not (copies and code.get("canCopy") == "no")
            parts.append(with_attributes(markup, _as_copy(code, copies)) if copies and second else markup)
            unclosed += [(code, part)] if side else []
        elif unclosed and unclosed[-1][1] == part.replace("/", "", 1):
            parts.append(editor.tags(unclosed.pop()[0])[1])
        else:
            fits = False
    parts += [editor.tags(code)[1] for code, _ in reversed(unclosed)]
    # A language may have more plural branches than the source, or fewer, and each branch has its codes.
    is_plural = ICU_PLURAL.search(joined(pieces))
    complete = used.keys() == known.keys() and (is_plural or all(used[each] == len(known[each]) for each in known))
    return "".join(parts), bool(fits and complete and not unclosed)


def _as_copy(code: Element, number: int) -> dict[str, str | None]:
    """XLIFF 2 gives a copy an id of its own, and `copyOf` unless it shares its base's original data."""
    changes: dict[str, str | None] = {
        name: f"{code.get(name)}{COPY}{number}" for name in ("id", "startRef") if code.get(name)
    }
    is_code = etree.QName(code).localname != "mrk"
    if is_code and code.get("id") and not any(name.startswith("dataRef") for name in code.attrib):
        changes["copyOf"] = code.get("copyOf") or code.get("id")
    return changes


def with_text(parent: Element, tag: str, text: str, character_tag: str) -> Element:
    """A new child that holds any text, with a `ph`, `x` or `cp` element for each character that XML forbids."""
    element = etree.SubElement(parent, tag)
    element.text, *rest = FORBIDDEN.split(text)
    for index in range(0, len(rest), 2):
        attributes = _character_attributes(character_tag, rest[index], index)
        etree.SubElement(element, character_tag, attributes).tail = rest[index + 1]
    return element


def _character_attributes(tag: str, character: str, number: int) -> dict[str, str]:
    code = f"{ord(character):04X}"
    if tag == "cp":
        return {"hex": code}
    return {"type": CHARACTER + code} if tag == "ph" else {"id": f"c{number}", "ctype": CHARACTER + code}
