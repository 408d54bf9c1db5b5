"""Set a document's direction for its target language, and each run's properties for its script."""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import groupby

import regex

from ..languages import standard_tag
from ..scripts import RIGHT_TO_LEFT_SCRIPTS, RTL_LETTER, script_of
from ..xml_files import Element
from .pieces import Kind, Piece, text_of
from .properties import W, is_on, remove_property, set_property
from .styles import COMPLEX_TWINS, Formatting, Styles, as_shown

EAST_ASIAN_SCRIPTS = frozenset({"Hans", "Hant", "Hani", "Jpan", "Kore", "Hang"})

_RTL = RTL_LETTER.pattern
# The scripts of India, Thai, Lao, Tibetan, Burmese and Khmer, which Word also counts as complex.
_COMPLEX = r"[\u0900-\u109f\u1780-\u17ff]"
_OTHER = rf"[\p{{L}}--{_RTL}--{_COMPLEX}]"
# A stretch of one script with the spaces and signs inside it, named for the switch that its run needs.
STRETCH = regex.compile(
    rf"(?P<rtl>{_RTL}(?:[^{_OTHER}{_COMPLEX}]*{_RTL})?\p{{M}}*)"
    rf"|(?P<cs>{_COMPLEX}(?:[^{_OTHER}{_RTL}]*{_COMPLEX})?)"
    rf"|(?P<plain>{_OTHER}(?:[^{_RTL}{_COMPLEX}]*[{_OTHER}0-9])?[\p{{M}}®™+]*"
    rf"(?:(?<={_OTHER} ?\([^(){_RTL}]{{1,80}})\))?)",
    regex.V1,
)


def turn(root: Element, styles: Styles, right_to_left: bool) -> None:
    """Make every paragraph, table and section run one way. Word mirrors their alignment and indents by itself."""
    for paragraph in root.iter(W + "p"):
        if bool(styles.of_paragraph(paragraph).get("bidi")) != right_to_left:
            set_property(paragraph.get_or_add_pPr(), "bidi", val=str(int(right_to_left)))
    for properties in root.iter(W + "tblPr", W + "sectPr"):
        name = "bidiVisual" if properties.tag == W + "tblPr" else "bidi"
        if is_on(properties.find(W + name)) != right_to_left:
            remove_property(properties, name)
            if right_to_left:
                set_property(properties, name)
    for switch in [] if right_to_left else list(root.iter(W + "rtl")):
        properties = switch.getparent()
        if not any(RTL_LETTER.search(text.text or "") for text in properties.getparent().iter(W + "t")):
            properties.remove(switch)


def by_script(pieces: list[Piece], right_to_left: bool) -> Iterator[Piece]:
    """Cut the text where its script changes, since Word reverses the words of a Latin name in a right-to-left run."""
    text = text_of(piece for piece in pieces if piece.kind is Kind.TEXT)
    scripts = ["rtl" if right_to_left else "plain"] * len(text)
    for stretch in () if text.isascii() and not right_to_left else STRETCH.finditer(text):
        scripts[stretch.start() : stretch.end()] = [stretch.lastgroup or ""] * len(stretch[0])
    position = 0
    for piece in pieces:
        if piece.kind is not Kind.TEXT:
            yield piece
            continue
        for script, group in groupby(scripts[position : position + len(piece.text)]):
            start, position = position, position + len(list(group))
            yield replace(piece, text=text[start:position], script=script)


def set_script(run: Element, script: str, old: Formatting, right_to_left: bool) -> None:
    """Switch the run to its script, and give both of each twin the bold, italic or size that its source showed."""
    if script == "plain" and not (right_to_left or old.get("rtl") or old.get("cs")):
        return
    properties, shown = run.get_or_add_rPr(), as_shown(old)
    for name, twin in COMPLEX_TWINS.items():
        value = shown.get(name, "")
        for each in (name, twin):
            if old.get(each, "") != value and (value or name != "sz"):
                set_property(properties, each, val=value or "0")
    for switch in ("rtl", "cs"):
        remove_property(properties, switch)
    if script != "plain":
        set_property(properties, script)


def set_language(run: Element, script: str, language: str) -> None:
    """Word keeps a language for each of three kinds of script."""
    if script == "plain" and script_of(language) in RIGHT_TO_LEFT_SCRIPTS:
        return
    attribute = "bidi" if script != "plain" else "eastAsia" if script_of(language) in EAST_ASIAN_SCRIPTS else "val"
    set_property(run.get_or_add_rPr(), "lang", **{attribute: standard_tag(language)})


def complete_table_styles(styles: Styles, used: set[str]) -> None:
    """A table's style formats text by its cell's place, so its bold, italic and size get their twins in the style."""
    for style in () if styles.root is None else styles.root.iterfind(W + "style"):
        for properties in style.iter(W + "rPr") if style.get(W + "styleId") in used else ():
            for name, twin in COMPLEX_TWINS.items():
                if (own := properties.find(W + name)) is not None and properties.find(W + twin) is None:
                    own.addnext(copy := deepcopy(own))
                    copy.tag = W + twin
