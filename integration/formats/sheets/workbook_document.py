"""An XLSX file. A delivery edits only the worksheet's own XML, so charts, pictures and formulas' values all survive."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from openpyxl.utils import get_column_letter

from ..document import Document
from ..errors import FormatError
from ..languages import SOURCE
from ..office import serialized
from ..records import BatchRow, Unit
from ..rendering import Renderer
from ..xml_files import XML, Element, etree, prefix_of
from . import grid
from .cell_text import escaped
from .filling import changed_cells, free_column
from .styles import PLAIN, Style
from .workbook import choose_sheet, read, read_batch
from .worksheets import column_of, opening_workbook


class Workbook(Document):
    def units(self) -> Iterator[Unit]:
        return read(self.path, self.options, self.left_out)

    def write(self, out: Path, renderer: Renderer) -> None:
        with opening_workbook(self.path) as book:
            name = choose_sheet(book, renderer.options)
            layout, rows = grid.laid_out(book.rows(name), renderer.options)
            changes = changed_cells(layout, rows, free_column(layout, book.rows(name)), renderer)
            if not changes:
                shutil.copyfile(self.path, out)
                return
            sheet = book.package.whole(book.sheets[name])
            number = 0
            for row in sheet.iterfind("{*}sheetData/{*}row"):
                number = int(row.get("r", number + 1))
                if number in changes:
                    _fill(row, number, changes[number], layout.columns[SOURCE], book.styles)
            # The stated size is optional, and no longer true.
            for dimension in sheet.findall("{*}dimension"):
                sheet.remove(dimension)
            book.package.save(out, {book.sheets[name]: [serialized(sheet)]})

    def batch_rows(self) -> Iterator[BatchRow]:
        return read_batch(self.path, self.options)


def _fill(row: Element, number: int, texts: dict[int, str], source: int, styles: dict[str, Style]) -> None:
    """A new cell takes the source cell's style, unless its font would draw the letters as symbols."""
    prefix = prefix_of(row)
    cells, column = {}, -1
    for cell in row.findall(prefix + "c"):
        column = column_of(cell, column)
        cells[column] = cell
    for column, text in texts.items():
        old = cells.get(column, cells[source])
        if column in cells and old.find(prefix + "f") is not None:
            raise FormatError("the translation's cell holds a formula. Paste that column as values.", number, "row")
        style = "0" if styles.get(old.get("s"), PLAIN).symbols else old.get("s", "0")
        cells[column] = cell = etree.Element(prefix + "c", t="inlineStr", s=style)
        string = etree.SubElement(etree.SubElement(cell, prefix + "is"), prefix + "t", {XML + "space": "preserve"})
        string.text = escaped(text, number)
    for column, cell in cells.items():
        cell.set("r", f"{get_column_letter(column + 1)}{number}")
    row.attrib.pop("spans", None)
    row[:] = [cells[column] for column in sorted(cells)]
