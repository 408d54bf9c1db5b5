"""Deliver DOCX. The model's work is highlighted, and whatever needs a look has a comment."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

from docx.document import Document
from docx.enum.text import WD_COLOR_INDEX
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.text.run import Run

from ..records import Rendering
from ..rendering import MACHINE_NOTE, PROBLEM_NOTE, Renderer
from ..xml_files import Element, storable
from .passages import Passage, Slot, open_document, passages
from .runs import LOST_FORMATTING, cut, rewrite

# The schema fixes the order of properties: these are the ones that may follow `lang` and `bidi`.
AFTER_LANG = ("w:eastAsianLayout", "w:specVanish", "w:oMath", "w:rPrChange")
AFTER_BIDI = (
    *("w:adjustRightInd", "w:snapToGrid", "w:spacing", "w:ind", "w:contextualSpacing", "w:mirrorIndents"),
    *("w:suppressOverlap", "w:jc", "w:textDirection", "w:textAlignment", "w:textboxTightWrap", "w:outlineLvl"),
    *("w:divId", "w:cnfStyle", "w:rPr", "w:sectPr", "w:pPrChange"),
)


def deliver(original: Path, out: Path, renderer: Renderer) -> None:
    document = open_document(original)
    originals: dict[str, list[tuple[int, int, Rendering]]] = {}
    for passage in passages(document):
        source = passage.unit.source.strip()
        if passage.has_words and not passage.spare:
            originals[source] = list(renderer.sentences(replace(passage.unit, source=source)))
        if source in originals:
            _translate(document, passage, originals[source], renderer)
    document.save(str(out))


def _translate(
    document: Document, passage: Passage, sentences: list[tuple[int, int, Rendering]], renderer: Renderer
) -> None:
    source = passage.unit.source
    indent = len(source) - len(source.lstrip())
    places = [(start + indent, end + indent) for start, end, _ in sentences]
    right_to_left = _is_right_to_left("".join(rendering.text for _, _, rendering in sentences))
    _set_direction(passage.paragraph, right_to_left, _is_right_to_left(source))
    for slots, (_, _, rendering) in zip(cut(passage.slots, places), sentences, strict=True):
        if not rewrite(slots, re.sub(r"[\t\r\n]+", " ", rendering.text)) and not rendering.problem:
            rendering = replace(rendering, problem=LOST_FORMATTING)
            if not passage.spare:
                renderer.flag(passage.unit.row, LOST_FORMATTING)
        runs = _mark(document, slots, rendering, renderer.options.target_lang, right_to_left)
        if rendering.problem and (passage.unit.context or passage.spare):
            # Outside the body, a comment is not allowed or would stand twice.
            for run in runs:
                run.font.highlight_color = WD_COLOR_INDEX.PINK
        elif rendering.problem:
            note = PROBLEM_NOTE + rendering.problem + ("" if rendering.human else f" ({MACHINE_NOTE})")
            document.add_comment(runs, text=storable(note), author="Riffle", initials="R")


def _mark(
    document: Document, slots: list[Slot], rendering: Rendering, language: str | None, right_to_left: bool
) -> list[Run]:
    runs = []
    for slot in slots:
        element = slot.node.getparent()
        if not slot.text:
            element.getparent().remove(element)
            continue
        run = Run(element, document)
        run.font.rtl = right_to_left or None
        if not rendering.human:
            run.font.highlight_color = WD_COLOR_INDEX.YELLOW
        if language:
            properties = element.get_or_add_rPr()
            properties.remove_all("w:lang")
            tag = OxmlElement("w:lang", {qn("w:bidi" if right_to_left else "w:val"): language})
            properties.insert_element_before(tag, *AFTER_LANG)
        runs.append(run)
    return runs


def _is_right_to_left(text: str) -> bool:
    directions = [unicodedata.bidirectional(character) for character in text]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def _set_direction(paragraph: Element, right_to_left: bool, was_right_to_left: bool) -> None:
    if right_to_left != was_right_to_left:
        properties = paragraph.get_or_add_pPr()
        properties.remove_all("w:bidi")
        properties.insert_element_before(OxmlElement("w:bidi", {qn("w:val"): str(int(right_to_left))}), *AFTER_BIDI)
