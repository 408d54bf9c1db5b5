"""Files in and out: corpora, translation memories, offline batches and delivered documents."""

from .batches import read_batch, write_batch
from .delivery import check_delivery, deliver, is_deliverable, write_document
from .document import Document
from .errors import FormatError
from .glossaries.reading import read_glossary
from .options import ReadOptions
from .records import BatchRow, DeliveryReport, Rendering, Unit
from .registry import BATCHES, TABLES, WRITABLE, deliverable, named_format, readable
from .rendering import Renderer
from .targets import is_bilingual, stated_target
from .text_document import Edit, Slot, TextDocument
from .units import open_document, read_units, units_of, write_table, write_units

__all__ = [
    "BATCHES",
    "TABLES",
    "WRITABLE",
    "BatchRow",
    "DeliveryReport",
    "Document",
    "Edit",
    "FormatError",
    "ReadOptions",
    "Renderer",
    "Rendering",
    "Slot",
    "TextDocument",
    "Unit",
    "check_delivery",
    "deliver",
    "deliverable",
    "is_bilingual",
    "is_deliverable",
    "named_format",
    "open_document",
    "read_batch",
    "read_glossary",
    "read_units",
    "readable",
    "stated_target",
    "units_of",
    "write_batch",
    "write_document",
    "write_table",
    "write_units",
]
