"""Files in and out: corpora, translation memories, offline batches and delivered documents."""

from .batches import read_batch, write_batch
from .delivery import deliver
from .errors import FormatError
from .options import ReadOptions
from .records import BatchRow, DeliveryReport, Rendering, Unit
from .registry import BATCHES, DELIVERABLE, READABLE, TABLES, WRITABLE
from .units import read_glossary, read_units, write_table, write_units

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
    "deliver",
    "read_batch",
    "read_glossary",
    "read_units",
    "write_batch",
    "write_table",
    "write_units",
]
