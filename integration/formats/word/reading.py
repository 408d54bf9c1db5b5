"""Read DOCX."""

from collections.abc import Iterator
from pathlib import Path

from ..office import opening_package
from ..records import LeftOut, Unit
from ..xml_files import Element
from .batches import Shelf, batches
from .package import styles_of, text_parts
from .passages import Paragraph, Reader
from .pieces import text_of
from .properties import W

DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/"
# Their text stands in parts of their own, in other formats.
UNREAD = {DRAWING + "chart}chart": "the text of a chart", DRAWING + "diagram}relIds": "the text of a SmartArt diagram"}


def read(path: Path, left_out: LeftOut) -> Iterator[Unit]:
    with opening_package(path) as package:
        parts, reader = text_parts(package), Reader(styles_of(package))
        for part, part_name in parts:
            with package.open(part) as file:
                for batch in batches(file, Shelf(keeps=False)):
                    yield from _units(batch, reader.paragraphs(batch, part_name), left_out)


def _units(batch: Element, paragraphs: Iterator[Paragraph], left_out: LeftOut) -> Iterator[Unit]:
    for paragraph in paragraphs:
        for passage in paragraph.passages:
            if passage.unit is None and text_of(passage.pieces).strip():
                left_out(paragraph.row, "no words")
            elif passage.unit and not passage.spare:
                yield passage.unit
        for drawing in paragraph.element.iter(*UNREAD):
            left_out(paragraph.row, UNREAD[drawing.tag])
    for _ in batch.iter(W + "altChunk"):
        left_out(0, "the text of an embedded document")
