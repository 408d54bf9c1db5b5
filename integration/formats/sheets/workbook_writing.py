"""Write an XLSX sheet a row at a time."""

from collections.abc import Iterable, Sequence
from copy import copy
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Alignment, Font
from openpyxl.utils import get_column_letter

from ..errors import FormatError
from ..records import Cells
from .cell_text import escaped

LAST_ROW = 1_048_576


def write_workbook(path: Path, header: Sequence[str], rows: Iterable[Cells], widths: Sequence[int]) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet("Riffle")
    sheet.freeze_panes = "A2"
    for index, width in enumerate(widths, 1):
        sheet.column_dimensions[get_column_letter(index)].width = width
    # The text format keeps what a translator types into an empty cell from becoming a formula or a date.
    plain = WriteOnlyCell(sheet)
    plain.number_format = "@"
    plain.alignment = Alignment(wrap_text=True, vertical="top")
    bold = copy(plain)
    bold._style = copy(plain._style)
    bold.font = Font(bold=True)
    try:
        sheet.append([_cell(sheet, name, bold, 1) for name in header])
        for number, row in enumerate(rows, 2):
            if number > LAST_ROW:
                raise FormatError(f"an XLSX sheet holds at most {LAST_ROW:,} rows. Use .csv instead.")
            sheet.append([_cell(sheet, value, plain, number) for value in row])
    finally:
        # Saving is also what removes openpyxl's own temporary file.
        book.save(path)


def _cell(sheet: Any, value: str | int | float | None, model: Any, row: int) -> Any:
    if not isinstance(value, str):
        return value
    cell = WriteOnlyCell(sheet, escaped(value, row) or None)
    if value:
        cell.data_type = "s"
    # Sharing the style saves looking it up again for every cell.
    cell._style = model._style
    return cell
