"""Read CSV and TSV."""

import csv
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from .. import limits
from ..errors import FormatError
from ..files import read_lines
from ..options import ReadOptions
from ..records import BatchRow, LeftOut, Unit
from . import grid
from .dialects import BLANK, Dialect, find_dialect
from .formulas import unguarded
from .header_row import Row
from .layout import Layout


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    return grid.units(*table(path, options, find_dialect(path, options)), left_out)


def read_batch(path: Path, options: ReadOptions) -> Iterator[BatchRow]:
    rows = grid.all_of_batch(_rows(path, options, find_dialect(path, options)))
    (number, header), _ = grid.batch_header(rows, options)
    return grid.batch_rows(list(_within(iter(rows), len(header), number, "the header")), options)


def table(path: Path, options: ReadOptions, dialect: Dialect) -> tuple[Layout, Iterator[Row]]:
    layout, rows = grid.laid_out(_rows(path, options, dialect), options)
    if layout.header:
        return layout, _within(rows, len(layout.header), layout.header_row, "the header")
    if dialect.separator != "\t":
        return layout, _even(rows, layout)
    if options.source_column:
        return layout, rows
    return layout, _within(rows, max(layout.columns.values()) + 1, grid.SAMPLE_ROWS, "the first rows", layout)


def records(path: Path, options: ReadOptions, dialect: Dialect) -> Iterator[Row]:
    """Every row as saved, numbered as a spreadsheet would show it."""
    number = 0
    lines = islice(read_lines(path, options.encoding), dialect.hinted, None)
    try:
        for number, cells in enumerate(dialect.parse(lines), 1):
            yield number, cells
    except csv.Error as error:
        cause = 'a quotation mark is out of place. Put the whole cell in quotes, and double each " inside it.'
        if "field limit" in str(error):
            cause = f"a cell is over {limits.MAX_SEGMENT_CHARACTERS:,} characters long. Look for an unclosed quote."
        raise FormatError(cause, number + 1, "row") from error


def _rows(path: Path, options: ReadOptions, dialect: Dialect) -> Iterator[Row]:
    for number, cells in records(path, options, dialect):
        if len(cells) > limits.MAX_COLUMNS:
            raise FormatError(f"there are over {limits.MAX_COLUMNS:,} columns. Check --separator.", number, "row")
        if not BLANK.fullmatch(text := "".join(cells)):
            yield number, list(map(unguarded, cells)) if "'" in text else cells


def _within(rows: Iterator[Row], width: int, after: int, model: str, layout: Layout | None = None) -> Iterator[Row]:
    """Text past the last column means that a separator inside a cell has cut it short."""
    for row in rows:
        too_wide = len(row[1]) > width and row[0] > after and "".join(row[1][width:]).strip()
        if too_wide and not (layout and layout.mark_column(row[1])):
            raise _ragged(row, width, model)
        yield row


def _even(rows: Iterator[Row], layout: Layout) -> Iterator[Row]:
    """With no header, only rows of one width show that the commas are not part of the text."""
    first, widths = None, set()
    for row in rows:
        if row[0] > layout.title_row:
            own = {len(row[1]), layout.mark_column(row[1]) or len(row[1])}
            if first is None:
                first, widths = row, own
            if not own & widths:
                raise _ragged(row, len(first[1]), f"row {first[0]}")
        yield row


def _ragged(row: Row, width: int, model: str) -> FormatError:
    return FormatError(
        f"the number of cells is {len(row[1])} here, but {width} in {model}. Put quotes around text that holds the "
        "separator, name the right one with --separator, or rename a file of plain lines to .txt.",
        row[0],
        "row",
    )
