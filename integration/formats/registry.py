"""Which modules handle which extension. A module, and the library behind it, loads on first use."""

from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from types import ModuleType

from .errors import FormatError
from .languages import names_language
from .options import ReadOptions


@dataclass(frozen=True)
class Format:
    """The modules that hold a format's `read`, `write` and `deliver`."""

    reader: str
    writer: str = ""
    deliverer: str = ""


TEXT = Format("text", "text", "text")
DELIMITED = Format("sheets.delimited", "sheets.tables", "sheets.delimited_delivery")
WORKBOOK = Format("sheets.workbook", "sheets.tables", "sheets.workbook_delivery")
XLIFF = Format("markup.xliff", "markup.xliff_writing", "markup.xliff_delivery")
PO = Format("po.reading", "po.writing", "po.delivery")
FORMATS = {
    ".txt": TEXT,
    ".csv": DELIMITED,
    ".tsv": DELIMITED,
    ".xlsx": WORKBOOK,
    ".xlsm": replace(WORKBOOK, writer=""),
    ".jsonl": Format("jsonl", "jsonl"),
    ".tmx": Format("markup.tmx", "markup.tmx"),
    ".xlf": XLIFF,
    ".xliff": XLIFF,
    ".xlf2": XLIFF,
    ".sdlxliff": replace(XLIFF, writer=""),
    ".mqxliff": replace(XLIFF, writer=""),
    ".po": PO,
    ".pot": PO,
    ".docx": Format("word.reading", "", "word.delivery"),
}
READABLE = tuple(FORMATS)
WRITABLE = tuple(suffix for suffix, each in FORMATS.items() if each.writer)
DELIVERABLE = tuple(suffix for suffix, each in FORMATS.items() if each.deliverer)
TABLES = (".xlsx", ".csv", ".tsv")
BATCHES = (*TABLES, ".xlf", ".xliff")
SAVE_AS = dict.fromkeys([".xls", ".xlsb", ".ods", ".numbers"], "XLSX") | dict.fromkeys([".doc", ".odt", ".rtf"], "DOCX")


def format_of(path: Path, allowed: tuple[str, ...]) -> Format:
    if path.suffix.lower() not in allowed:
        raise FormatError(f"the extension must be one of {', '.join(allowed)}.")
    return FORMATS[path.suffix.lower()]


def input_format(path: Path, options: ReadOptions) -> Format:
    """Corpora name plain text after its language or side (`train.en`, `train.src`), so those count as text."""
    suffix = path.suffix.lower()
    check_readable(path)
    is_text = suffix in ("", ".txt", ".text", ".src", ".source")
    if is_text or (suffix not in FORMATS and names_language(suffix[1:], options.source_lang)):
        # Excel saves tab-separated cells as .txt, which only a named separator tells from lines of prose.
        return DELIMITED if options.separator else TEXT
    return format_of(path, READABLE)


def check_readable(path: Path) -> None:
    if kind := SAVE_AS.get(path.suffix.lower()):
        raise FormatError(f"{path.suffix} files cannot be read. Open it and save it as {kind}.")


def load(module: str) -> ModuleType:
    return import_module(f".{module}", __package__)
