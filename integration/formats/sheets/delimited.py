"""Read and deliver CSV and TSV."""

import csv
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from .. import limits
from ..errors import FormatError
from ..files import read_lines
from ..languages import SOURCE
from ..options import ReadOptions
from ..records import BatchRow, LeftOut, Unit
from ..rendering import Renderer
from . import grid
from .dialects import BLANK, Dialect, find_dialect
from .formulas import guarded, unguarded
from .layout import Layout, Row


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    return grid.units(*_table(path, options, find_dialect(path, options)), left_out)


def read_batch(path: Path, options: ReadOptions) -> Iterator[BatchRow]:
    rows = grid.all_of_batch(_rows(path, options, find_dialect(path, options)))
    (number, header), _ = grid.batch_header(rows, options)
    return grid.batch_rows(list(_within(iter(rows), len(header), number, "the header")), options)


def deliver(original: Path, out: Path, renderer: Renderer) -> None:
    options = renderer.options
    dialect = find_dialect(original, options)
    width = max((len(cells) for _, cells in _records(original, options, dialect)), default=0)
    layout, rows = _table(original, options, dialect)
    changes = grid.filled_in(layout, rows, width, renderer)
    change = next(changes, None)
    with out.open("w", encoding="utf-8" if dialect.separator == "\t" else "utf-8-sig", newline="") as file:
        writer = csv.writer(file, delimiter=dialect.separator, lineterminator="\r\n")
        file.write(f"sep={dialect.separator}\r\n" if dialect.hinted else "")
        for number, cells in _records(original, options, dialect):
            if change and change[0] == number:
                source = layout.columns[SOURCE]
                for column, text in ({source: unguarded(cells[source])} | change[1]).items():
                    cells += [""] * (column + 1 - len(cells))
                    cells[column] = guarded(text)
                change = next(changes, None)
            if dialect.quoted or dialect.separator != "\t":
                writer.writerow(cells)
            else:
                file.write("\t".join(re.sub(r"[\t\r\n]+", " ", cell) for cell in cells) + "\n")


def _table(path: Path, options: ReadOptions, dialect: Dialect) -> tuple[Layout, Iterator[Row]]:
    layout, rows = grid.laid_out(_rows(path, options, dialect), options)
    if layout.header:
        return layout, _within(rows, len(layout.header), layout.header_row, "the header")
    if dialect.separator != "\t":
        return layout, _even(rows, layout.title_row)
    if options.source_column:
        return layout, rows
    return layout, _within(rows, max(layout.columns.values()) + 1, grid.SAMPLE_ROWS, "the first rows")


def _records(path: Path, options: ReadOptions, dialect: Dialect) -> Iterator[Row]:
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
    for number, cells in _records(path, options, dialect):
        if len(cells) > limits.MAX_COLUMNS:
            raise FormatError(f"there are over {limits.MAX_COLUMNS:,} columns. Check --separator.", number, "row")
        if not BLANK.fullmatch(text := "".join(cells)):
            yield number, list(map(unguarded, cells)) if "'" in text else cells


def _within(rows: Iterator[Row], width: int, after: int, model: str) -> Iterator[Row]:
    """Text past the last column means that a separator inside a cell has cut it short."""
    for row in rows:
        if len(row[1]) > width and row[0] > after and "".join(row[1][width:]).strip():
            raise _ragged(row, width, model)
        yield row


def _even(rows: Iterator[Row], after: int) -> Iterator[Row]:
    """With no header, only rows of one width show that the commas are not part of the text."""
    first = None
    for row in rows:
        first = first or (row if row[0] > after else None)
        if first and len(row[1]) != len(first[1]):
            raise _ragged(row, len(first[1]), f"row {first[0]}")
        yield row


def _ragged(row: Row, width: int, model: str) -> FormatError:
    return FormatError(
        f"the number of cells is {len(row[1])} here, but {width} in {model}. Put quotes around text that holds the "
        "separator, name the right one with --separator, or rename a file of plain lines to .txt.",
        row[0],
        "row",
    )
