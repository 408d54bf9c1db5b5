"""Read XLSX: choose the worksheet, and read it like any other sheet."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..errors import FormatError
from ..options import ReadOptions
from ..records import BatchRow, LeftOut, Unit, ignore
from . import grid
from .header_row import find_header
from .layout import SAMPLE_ROWS
from .worksheets import Workbook, opening_workbook


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    with opening_workbook(path) as book:
        rows = book.rows(choose_sheet(book, options, left_out))
        yield from grid.units(*grid.laid_out(rows, options), left_out)


def read_batch(path: Path, options: ReadOptions) -> Iterator[BatchRow]:
    with opening_workbook(path) as book:
        rows = grid.all_of_batch(book.rows(choose_sheet(book, options)))
    return grid.batch_rows(rows, options)


def choose_sheet(book: Workbook, options: ReadOptions, left_out: LeftOut = ignore) -> str:
    """The one that was asked for, or the only one with text, or the only one with a known header."""
    names = list(book.sheets)
    if options.sheet:
        choices = {str(number): name for number, name in enumerate(names, 1)}
        choices |= {name.strip().casefold(): name for name in names}
        if chosen := choices.get(options.sheet.strip().casefold()):
            return chosen
        raise FormatError(f'there is no worksheet "{options.sheet}". Give --sheet one of {_listed(names)}.')
    samples = {name: list(islice(book.rows(name), SAMPLE_ROWS)) for name in names if name not in book.hidden}
    filled = [name for name, rows in samples.items() if rows]
    if len(filled) <= 1:
        return (filled or list(samples) or names)[0]
    headed = [name for name in filled if find_header(samples[name], options)]
    if len(headed) != 1:
        raise FormatError(f"the text could be in any of {_listed(headed or filled)}. Choose with --sheet.")
    for name in filled:
        if name not in headed:
            left_out(0, f'the worksheet "{name}" has no known header; read it with --sheet')
    return headed[0]


def _listed(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names[:20])
