"""Files in and out: corpora, translation memories, offline batches and delivered documents."""

from .batches import read_batch, write_batch
from .delivery import check_delivery, deliver, is_deliverable
from .errors import FormatError
from .glossaries.reading import read_glossary
from .options import ReadOptions
from .records import BatchRow, DeliveryReport, Rendering, Unit
from .registry import BATCHES, DELIVERABLE, READABLE, TABLES, WRITABLE
from .targets import is_bilingual, stated_target
from .units import read_units, write_table, write_units

__all__ = [
    "BATCHES",
    "DELIVERABLE",
    "READABLE",
    "TABLES",
    "WRITABLE",
    "BatchRow",
    "DeliveryReport",
    "FormatError",
    "ReadOptions",
    "Rendering",
    "Unit",
    "check_delivery",
    "deliver",
    "is_bilingual",
    "is_deliverable",
    "read_batch",
    "read_glossary",
    "read_units",
    "stated_target",
    "write_batch",
    "write_table",
    "write_units",
]
