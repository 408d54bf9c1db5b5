"""A PPTX file. A delivery edits only the XML of the parts with text, one at a time.

python-pptx would load every picture and video, write every part anew, and it does not reach a diagram's text.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..document import Document
from ..documents.passages import Passage, has_letters
from ..documents.tokens import fold_spaces
from ..invisible import invisible_problem
from ..languages import standard_tag
from ..office import Package, opening_package, serialized
from ..records import LeftOut, Rendering, Unit, ignore
from ..rendering import Renderer
from ..xml_files import Element, name_of, storable
from .direction import TITLES, Direction, placeholder_of
from .paragraphs import Paragraph, highlight
from .parts import KINDS, Part, text_parts

# Dark enough for white text, which slides often have, and light enough for black.
MACHINE_COLOR, PROBLEM_COLOR = "B8860B", "FF00FF"
# Some programs give a picture the name of its file for a description.
PICTURE_FILE = re.compile(r"\.(?:png|jpe?g|gif|bmp|svg|tiff?|[ew]mf)$", re.IGNORECASE)
UNREAD = {
    "strCache": "the names of a chart's series and categories",
    "multiLvlStrCache": "the names of a chart's series and categories",
    "strDim": "the names of a chart's series and categories",
    "oleObj": "the text of an embedded document",
}


@dataclass
class _Place:
    unit: Unit
    element: Element
    paragraph: Paragraph | None = None
    passage: Passage | None = None
    """A picture's description has none."""
    is_copy: bool = False
    """It repeats an earlier text, in a diagram's drawing or in a shape's copy for older programs."""


class Presentation(Document):
    def units(self) -> Iterator[Unit]:
        with opening_package(self.path) as package:
            for _, _, places in _read(package, self.left_out):
                yield from (place.unit for place in places if not place.is_copy)

    def write(self, out: Path, renderer: Renderer) -> None:
        with opening_package(self.path) as package:
            direction, changed = Direction(package, renderer.is_right_to_left()), {}
            latest: dict[str, Rendering] = {}
            for part, root, places in _read(package, ignore):
                before = serialized(root)
                paragraphs: dict[Paragraph, dict[Passage, Rendering]] = {}
                for place in places:
                    if not place.is_copy:
                        latest[place.unit.source] = renderer.whole(place.unit, place.passage and place.passage.check)
                    if (rendering := latest[place.unit.source]).kept:
                        continue
                    if place.paragraph and place.passage:
                        paragraphs.setdefault(place.paragraph, {})[place.passage] = rendering
                    else:
                        place.element.set("descr", storable(rendering.text))
                for paragraph, renderings in paragraphs.items():
                    _write(paragraph, renderings, self.options.target_lang)
                    direction.turn_paragraph(paragraph.element, part)
                if paragraphs:
                    direction.turn_tables(root)
                if (after := serialized(root)) != before:
                    changed[part.name] = [after]
            package.save(out, changed)


def _read(package: Package, left_out: LeftOut) -> Iterator[tuple[Part, Element, list[_Place]]]:
    sources: set[str] = set()
    for part in text_parts(package):
        root, places = package.whole(part.name), []
        for place in _places(root, part, left_out):
            may_repeat = part.kind == "diagramDrawing" or any(True for _ in place.element.iterancestors("{*}Fallback"))
            place.is_copy = may_repeat and place.unit.source in sources
            place.unit.problem = invisible_problem(place.unit.source)
            sources.add(place.unit.source)
            places.append(place)
        for reason in dict.fromkeys(UNREAD[name_of(each)] for each in root.iter(*(f"{{*}}{name}" for name in UNREAD))):
            left_out(part.slide, reason)
        yield part, root, places


def _places(root: Element, part: Part, left_out: LeftOut) -> Iterator[_Place]:
    for element in root.iter("{*}p", "{*}cNvPr"):
        placeholder = placeholder_of(element)
        if placeholder is not None and part.is_template:
            continue  # "Click to add a title", which no audience sees
        if name_of(element) == "cNvPr":
            description = fold_spaces(element.get("descr", "")).strip()
            if has_letters(description) and not PICTURE_FILE.search(description):
                yield _Place(Unit(description, note="the description of a picture", row=part.slide), element)
            continue
        is_title = placeholder is not None and placeholder.get("type") in TITLES
        for passage in (paragraph := Paragraph(element)).passages:
            if has_letters(passage.words):
                unit = passage.unit("a slide's title" if is_title else KINDS[part.kind], row=part.slide)
                yield _Place(unit, element, paragraph, passage)
            elif any(map(str.isdigit, passage.words)) and part.kind != "diagramDrawing":
                left_out(part.slide, "no words")


def _write(paragraph: Paragraph, renderings: dict[Passage, Rendering], language: str | None) -> None:
    parts = {
        passage: passage.parts(passage.mended(each.text))
        for passage, each in renderings.items()
        if each.text != passage.source or each.problem or not each.human
    }
    for passage, runs in paragraph.write(parts).items() if parts else ():
        rendering = renderings[passage]
        for properties in runs:
            properties.attrib.pop("err", None)  # a spelling mistake in the source's word
            if language:
                properties.set("lang", standard_tag(language))
            if rendering.problem or not rendering.human:
                highlight(properties, PROBLEM_COLOR if rendering.problem else MACHINE_COLOR)
