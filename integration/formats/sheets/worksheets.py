"""Stream the rows of an XLSX file.

openpyxl's read-only mode holds every shared string in memory, and is too slow for a full sheet.
"""

import json
from array import array
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from openpyxl.utils import column_index_from_string
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from .. import limits
from ..errors import FormatError
from ..files import damaged
from ..office import Package, opening_package, relationship_id
from ..xml_files import Element, prefix_of, stream
from .cell_text import unescaped
from .header_row import Row
from .rich_text import Font, Run, font_of, lossy, plain_text
from .styles import PLAIN, Style, read_styles

# Starts a shared string that is stored as its runs. No text has it.
RUNS = "\0"


class Workbook:
    """`sheets` maps each worksheet's name to its part in the archive, in the order of their tabs."""

    def __init__(self, package: Package, strings: IO[bytes]) -> None:
        self.package = package
        book, related = package.whole(package.main), package.related(package.main)
        self.parts = dict(related.values())
        self.sheets: dict[str, str] = {}
        self.hidden: set[str] = set()
        for sheet in book.iterfind("{*}sheets/{*}sheet"):
            kind, part = related[relationship_id(sheet)]
            if kind == "worksheet":
                self.sheets[sheet.get("name")] = part
                if sheet.get("state", "visible") != "visible":
                    self.hidden.add(sheet.get("name"))
        from_1904 = any(each.get("date1904") in ("1", "true") for each in book.iterfind("{*}workbookPr"))
        self.epoch = MAC_EPOCH if from_1904 else WINDOWS_EPOCH
        prefix = prefix_of(book)
        self.t, self.r, self.v, self.f, self.inline = (prefix + name for name in ("t", "r", "v", "f", "is"))
        self.properties = prefix + "rPr"
        self.styles = read_styles(package.whole(self.parts["styles"])) if "styles" in self.parts else {}
        self.strings, self.offsets = strings, array("Q", [0])
        if "sharedStrings" in self.parts:
            self._store_strings(self.parts["sharedStrings"])

    def rows(self, name: str) -> Iterator[Row]:
        number = 0
        with self.package.open(self.sheets[name]) as file:
            for row in stream(file, ["{*}row"]):
                number += 1
                try:
                    number = int(row.get("r", number))
                    cells = self._cells(row, number)
                except (ValueError, IndexError, OverflowError) as error:
                    raise FormatError("a cell is damaged. Open the file and save it again.", number, "row") from error
                if cells:
                    yield number, cells

    def _cells(self, row: Element, number: int) -> list[str]:
        cells: list[str] = []
        column = -1
        for cell in row:
            column = column_of(cell, column)
            if (text := self._value(cell)) and not text.isspace():
                if column >= limits.MAX_COLUMNS:
                    raise FormatError(f"there is text past column {limits.MAX_COLUMNS:,}. Remove it.", number, "row")
                if column != len(cells):
                    cells += [""] * (column - len(cells))
                cells[column : column + 1] = (text,)
        return cells

    def _value(self, cell: Element) -> str:
        value = formula = None
        style = self.styles.get(cell.get("s"), PLAIN)
        for child in cell:
            tag = child.tag
            if tag == self.v:
                value = child.text
            elif tag == self.inline:
                return _shown(self._content(child), style)
            elif tag == self.f:
                formula = child.text
        kind = cell.get("t", "n")
        if not value:
            # A formula that no spreadsheet has ever worked out is text that a script wrote.
            return f"={formula}" if formula and kind == "n" else ""
        if kind == "s":
            index = int(value)
            start = self.offsets[index]
            self.strings.seek(start)
            stored = self.strings.read(self.offsets[index + 1] - start).decode()
            if stored.startswith(RUNS):
                return _shown([(text, font and Font(*font)) for text, font in json.loads(stored[1:])], style)
            return _shown(stored, style)
        if kind == "b":
            return "TRUE" if value == "1" else "FALSE"
        if kind != "n":
            return _shown(unescaped(value), style)
        if style.date and 0 <= float(value) < 2_958_466:
            return str(from_excel(float(value), self.epoch)).removesuffix(" 00:00:00")
        number = f"{float(value):.15g}"
        if style.number_format:
            return lossy(number, f"the source is a number that the sheet shows in the format {style.number_format}")
        return number

    def _content(self, string: Element) -> str | list[Run]:
        """Its plain text or its formatted runs, without the phonetic guides."""
        if len(string) == 1 and string[0].tag == self.t:
            return unescaped(string[0].text or "")
        runs: list[Run] = []
        for child in string:
            if child.tag == self.t:
                runs.append((unescaped(child.text or ""), None))
            elif child.tag == self.r:
                font = child.find(self.properties)
                runs.append((unescaped(child.findtext(self.t, "")), None if font is None else font_of(font)))
        return runs

    def _store_strings(self, part: str) -> None:
        end = 0
        with self.package.open(part) as file:
            for string in stream(file, ["{*}si"]):
                content = self._content(string)
                end += self.strings.write(
                    (content if isinstance(content, str) else RUNS + json.dumps(content)).encode()
                )
                self.offsets.append(end)


@contextmanager
def opening_workbook(path: Path) -> Iterator[Workbook]:
    with opening_package(path) as package, TemporaryFile() as strings:
        try:
            book = Workbook(package, strings)
        except KeyError as error:
            raise damaged(path) from error
        if not book.sheets or not all(map(package.has, book.sheets.values())):
            raise damaged(path)
        yield book


def _shown(content: str | list[Run], style: Style) -> str:
    if isinstance(content, str):
        return plain_text([(content, None)], style.font) if style.symbols else content
    return plain_text(content, style.font)


def column_of(cell: Element, previous: int) -> int:
    """Counted from 0. A cell with no reference follows the one before it."""
    reference = cell.get("r")
    return _column_index(reference.rstrip("0123456789")) if reference else previous + 1


@lru_cache(maxsize=2048)
def _column_index(letters: str) -> int:
    return column_index_from_string(letters) - 1
