"""A file of pairs as a glossary. In a sheet or JSON Lines, further columns can mark a term."""

from collections.abc import Iterator
from pathlib import Path

from .. import jsonl
from ..headings import understand, words_of
from ..languages import SOURCE, TARGET
from ..options import ReadOptions
from ..records import GlossaryEntry, LeftOut, Unit
from ..registry import DELIMITED, JSON_LINES, WORKBOOK, input_format
from ..sheets import delimited, grid
from ..sheets.dialects import find_dialect
from ..sheets.header_row import Row
from ..sheets.layout import Layout
from ..sheets.workbook import choose_sheet
from ..sheets.worksheets import opening_workbook
from .marks import is_mark, rule_of

Marked = Iterator[tuple[Unit, list[tuple[str, str]]]]
"""Units, each with the names and values of its marks."""


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[GlossaryEntry]:
    for unit, marks in _marked(path, options, lambda row, reason: left_out(row, f"left out ({reason})")):
        rule, unknown = rule_of(marks)
        for value in unknown if unit.target else ():
            left_out(unit.row, f'the mark "{value}" has no known meaning, and is passed over')
        yield GlossaryEntry(unit.source, unit.target or "", unit.note or unit.context or "", rule, unit.row)


def _marked(path: Path, options: ReadOptions, left_out: LeftOut) -> Marked:
    kind = input_format(path, options)
    if kind is DELIMITED:
        yield from _sheet(*delimited.table(path, options, find_dialect(path, options)), options, left_out)
    elif kind.location == WORKBOOK.location:
        with opening_workbook(path) as book:
            rows = book.rows(choose_sheet(book, options, left_out))
            yield from _sheet(*grid.laid_out(rows, options), options, left_out)
    elif kind is JSON_LINES:
        for unit, record in jsonl.units_with_records(path, options, left_out):
            marks = [(key, value) for key, value in record.items() if is_mark(key) and value is not None]
            yield (
                unit,
                [(key, ",".join(map(str, value)) if isinstance(value, list) else str(value)) for key, value in marks],
            )
    else:
        yield from ((unit, []) for unit in kind.load()(path, options, None, left_out).units())


def _sheet(layout: Layout, rows: Iterator[Row], options: ReadOptions, left_out: LeftOut) -> Marked:
    columns = _mark_columns(layout, options)
    for unit, cells in grid.units_with_cells(layout, rows, left_out):
        yield unit, [(name, cells[index]) for name, index in columns.items() if index < len(cells)]


def _mark_columns(layout: Layout, options: ReadOptions) -> dict[str, int]:
    """Where each language has its own, the target's: "Status [de]", or the first of its name after the target."""
    target, columns = layout.columns.get(TARGET, 0), dict[str, int]()
    for index in [*range(target, len(layout.header)), *range(min(target, len(layout.header)))]:
        if index == layout.columns[SOURCE] or index == target:
            continue
        words = words_of(layout.header[index][:100])
        for cut in range(len(words), 0, -1):
            name, rest = " ".join(words[:cut]), " ".join(words[cut:])
            if is_mark(name) and (
                not rest or understand(rest, options.source_lang, options.target_lang).role == TARGET
            ):
                columns.setdefault(name, index)
                break
    return columns
