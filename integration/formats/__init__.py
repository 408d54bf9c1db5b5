"""Files in and out: corpora, translation memories, offline batches and delivered documents."""

from .errors import FormatError
from .options import ReadOptions
from .records import BatchRow, DeliveryReport, Rendering, Unit
from .registry import READABLE, WRITABLE
from .units import read_units, write_units

__all__ = [
    "READABLE",
    "WRITABLE",
    "BatchRow",
    "DeliveryReport",
    "FormatError",
    "ReadOptions",
    "Rendering",
    "Unit",
    "read_units",
    "write_units",
]
