"""Plain text from an XLSX cell's formatted runs, and what is lost on the way."""

from typing import NamedTuple

from ..symbol_fonts import is_symbol_font, shown_as
from ..xml_files import Element, name_of

DIGITS = "0123456789+-−=()"
RAISED = {
    "superscript": dict(zip(DIGITS + "®™ ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾®™ ", strict=True)),
    "subscript": dict(zip(DIGITS + " ", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ ", strict=True)),
}
BLACK = ("theme 1", "rgb FF000000", "rgb 00000000", "indexed 8", "auto 1")


class Lossy(str):
    """A cell's text, where the cell shows more than text can. `problem` says what."""

    problem: str


class Font(NamedTuple):
    """`emphasis` lists what sets a run apart on purpose: bold, italics, lines and colour."""

    name: str = ""
    position: str = ""
    emphasis: str = ""


# A run with no font of its own has its cell's.
Run = tuple[str, Font | None]


def lossy(text: str, problem: str) -> Lossy:
    result = Lossy(text)
    result.problem = problem
    return result


def font_of(element: Element) -> Font:
    """From a run's properties or a font of the workbook's styles, which have the same children."""
    children = {name_of(child): child for child in element}
    values = {name: child.get("val", "1") for name, child in children.items()}
    emphasis = [name for name in ("b", "i", "u", "strike") if values.get(name, "0") not in ("0", "false", "none")]
    if "color" in children:
        colour = " ".join(word for item in sorted(children["color"].items()) for word in item)
        emphasis += [colour] * (colour not in BLACK)
    position = values.get("vertAlign", "")
    return Font(values.get("rFont") or values.get("name", ""), position * (position in RAISED), " ".join(emphasis))


def plain_text(runs: list[Run], cell_font: Font) -> str:
    """Symbols and raised or lowered digits become the characters that they look like, so that 10⁶ is not 106."""
    parts, problems, looks = [], [], set()
    for text, own in runs:
        font = own or cell_font
        if is_symbol_font(font.name):
            shown = [shown_as(character, font.name) for character in text]
            if None in shown:
                problems.append(f"the source has a symbol of the font {font.name} that cannot be shown")
            text = "".join(new or old for new, old in zip(shown, text, strict=True))
        if font.position and all(character in RAISED[font.position] for character in text):
            text = "".join(RAISED[font.position][character] for character in text)
        elif font.position:
            problems.append(f'"{text.strip()[:40]}" is a {font.position} in the source')
        if text.strip():
            looks.add(font.emphasis)
        parts.append(text)
    if len(looks) > 1:
        struck = any("strike" in look for look in looks)
        problems.append(
            f"part of the source is {'struck through' if struck else 'formatted, and the translation is not'}"
        )
    return lossy("".join(parts), "; ".join(dict.fromkeys(problems))) if problems else "".join(parts)
