"""Which modules handle which extension. A module, and the library behind it, loads on first use."""

from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from types import ModuleType

from .errors import FormatError
from .languages import names_language


@dataclass(frozen=True)
class Format:
    """The modules that hold a format's `read`, `write` and `deliver`."""

    reader: str
    writer: str = ""
    deliverer: str = ""


TEXT = Format("text", "text", "text")
DELIMITED = Format("sheets.delimited", "sheets.tables", "sheets.delimited")
WORKBOOK = Format("sheets.workbook", "sheets.tables", "sheets.workbook_delivery")
XLIFF = Format("markup.xliff", "markup.xliff_writing", "markup.xliff_delivery")
PO = Format("po.reading", "po.writing", "po.delivery")
FORMATS = {
    ".txt": TEXT,
    ".csv": DELIMITED,
    ".tsv": DELIMITED,
    ".xlsx": WORKBOOK,
    ".jsonl": Format("jsonl", "jsonl"),
    ".tmx": Format("markup.tmx", "markup.tmx"),
    ".xlf": XLIFF,
    ".xliff": XLIFF,
    ".xlf2": XLIFF,
    ".po": PO,
    ".pot": PO,
    ".docx": Format("word.reading", "", "word.delivery"),
}
READABLE = tuple(FORMATS)
WRITABLE = tuple(suffix for suffix, each in FORMATS.items() if each.writer)
DELIVERABLE = tuple(suffix for suffix, each in FORMATS.items() if each.deliverer)
TABLES = (".xlsx", ".csv", ".tsv")
BATCHES = (*TABLES, ".xlf", ".xliff")


def format_of(path: Path, allowed: tuple[str, ...]) -> Format:
    if path.suffix.lower() not in allowed:
        raise FormatError(f"the extension must be one of {', '.join(allowed)}.")
    return FORMATS[path.suffix.lower()]


def input_format(path: Path, language: str | None) -> Format:
    """Corpora name plain text after its language or side (`train.en`, `train.src`), so those count as text."""
    suffix = path.suffix.lower()
    if suffix not in FORMATS and (suffix in ("", ".text", ".src", ".source") or names_language(suffix[1:], language)):
        return TEXT
    return format_of(path, READABLE)


def load(module: str) -> ModuleType:
    return import_module(f".{module}", __package__)
