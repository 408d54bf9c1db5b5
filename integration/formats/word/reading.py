"""Read DOCX."""

from collections.abc import Iterator
from pathlib import Path

from ..options import ReadOptions
from ..records import LeftOut, Unit
from .package import open_document, styles_of
from .passages import paragraphs
from .pieces import text_of
from .properties import W

DRAWING = "{http://schemas.openxmlformats.org/drawingml/2006/"
# Their text stands in parts of their own, in other formats.
UNREAD = {DRAWING + "chart}chart": "the text of a chart", DRAWING + "diagram}relIds": "the text of a SmartArt diagram"}


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    document = open_document(path)
    for paragraph in paragraphs(document, styles_of(document)):
        for passage in paragraph.passages:
            if passage.unit is None and text_of(passage.pieces).strip():
                left_out(paragraph.row, "no words")
            elif passage.unit and not passage.spare:
                yield passage.unit
        for drawing in paragraph.element.iter(*UNREAD):
            left_out(paragraph.row, UNREAD[drawing.tag])
    for _ in document.element.iter(W + "altChunk"):
        left_out(0, "the text of an embedded document")
