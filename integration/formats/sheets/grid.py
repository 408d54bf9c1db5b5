"""Rows of cells as units, and as a returned batch."""

import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from operator import itemgetter

from .. import limits
from ..errors import FormatError
from ..headings import CONFIDENCE, CONTEXT, ID, MAX_LENGTH, NOTE, STATUS, length_limit, understand
from ..invisible import invisible_problem
from ..languages import SOURCE, TARGET
from ..options import ReadOptions
from ..records import BatchRow, LeftOut, Unit
from ..statuses import apply_statuses
from .cell_text import continued
from .header_row import Row
from .layout import MARKS, SAMPLE_ROWS, Layout, find_layout
from .rich_text import Lossy

ROLES = (SOURCE, TARGET, ID, CONTEXT, NOTE, STATUS, MARKS, MAX_LENGTH)
BLANK_LINES = re.compile(r"\s*[\r\n]")
CELL_ERRORS = frozenset({"#NAME?", "#VALUE!", "#REF!", "#N/A", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"})


def laid_out(rows: Iterator[Row], options: ReadOptions) -> tuple[Layout, Iterator[Row]]:
    """The layout that the first rows show, and all the rows again."""
    sample = list(islice(rows, SAMPLE_ROWS))
    return find_layout(sample, options) if sample else Layout({SOURCE: 0}), chain(sample, rows)


def trimmed(cell: str) -> str:
    """Spaces around a cell's text mean nothing, except the indent of the first of several lines."""
    text = cell.strip()
    if "\n" not in text:
        return text
    blank = BLANK_LINES.match(cell)
    return cell[blank.end() if blank else 0 :].rstrip()


def units(layout: Layout, rows: Iterator[Row], left_out: LeftOut) -> Iterator[Unit]:
    return (unit for unit, _ in units_with_cells(layout, rows, left_out))


def units_with_cells(layout: Layout, rows: Iterator[Row], left_out: LeftOut) -> Iterator[tuple[Unit, list[str]]]:
    # A role with no column reads the last cell of the padding.
    pick = itemgetter(*(layout.columns.get(role, -1) for role in ROLES))
    padding = [""] * (max(layout.columns.values()) + 2)
    header, before = layout.header, layout.header_row or layout.title_row
    heading = pick(header + padding)[0]
    for number, cells in rows:
        if number <= before:
            if number != layout.header_row:
                left_out(number, "above the header" if header else "a title above the table")
            continue
        cell, target, unit_id, context, note, status, mark, limit = pick(cells + padding)
        source, target = trimmed(cell), trimmed(target)
        if not source or source in CELL_ERRORS:
            left_out(number, "no source text")
        elif source == heading and any(header[1:]) and _repeats(cells, layout):
            left_out(number, "the header again")
        else:
            target = None if target in CELL_ERRORS else target or None
            unit = Unit(source, target, unit_id.strip() or None, context.strip() or None, note.strip() or None, number)
            unit.problem = cell.problem if isinstance(cell, Lossy) else invisible_problem(source)
            if limit.strip():
                unit.max_length = length_limit(limit)
                if not unit.max_length:
                    unit.note = f"{unit.note or ''}\n{header[layout.columns[MAX_LENGTH]]}: {limit}".strip()
            if not header and (column := layout.mark_column(cells)):
                mark = cells[column]
            if mark or status:
                apply_statuses(unit, mark, status)
            yield unit, cells


def _repeats(cells: list[str], layout: Layout) -> bool:
    """A delivery heads its new columns only in the first header."""
    added = [layout.columns.get(role) for role in (TARGET, MARKS, CONFIDENCE) if MARKS in layout.columns]
    found = zip_longest((cell.strip() for cell in cells), layout.header, fillvalue="")
    return all(cell == name or (not cell and column in added) for column, (cell, name) in enumerate(found))


def batch_columns(cells: list[str], options: ReadOptions) -> dict[str, int] | None:
    """The columns of a batch, if this row is its header."""
    names = [cell.strip().casefold() for cell in cells]
    if ID not in names:
        return None
    columns = {name: names.index(name) for name in (ID, SOURCE, "draft", "translation", CONTEXT) if name in names}
    for role, name, chosen in ((SOURCE, SOURCE, options.source_column), (TARGET, "translation", options.target_column)):
        for index, cell in enumerate(names):
            if chosen and cell == chosen.casefold():
                columns[name] = index
            elif understand(cell, options.source_lang, options.target_lang).role == role:
                columns.setdefault(name, index)
    return columns if SOURCE in columns and "translation" in columns else None


def batch_header(rows: list[Row], options: ReadOptions) -> tuple[Row, dict[str, int]]:
    """Sorting can leave the header anywhere."""
    for row in rows:
        if columns := batch_columns(row[1], options):
            return row, columns
    raise FormatError("no row has the headings id, source and translation. Put back the header of the batch as sent.")


def all_of_batch(rows: Iterator[Row]) -> list[Row]:
    """The header and any titles come on top of the limit, which `read_batch` then holds the other rows to."""
    found = list(islice(rows, limits.MAX_BATCH_ROWS + SAMPLE_ROWS + 1))
    if len(found) > limits.MAX_BATCH_ROWS + SAMPLE_ROWS:
        raise FormatError(f"there are over {limits.MAX_BATCH_ROWS:,} rows. Split the file.")
    return found


def _with_continuations(header: list[str], columns: dict[str, int], name: str) -> list[int]:
    """The columns that hold the parts of one text."""
    headings, found = [cell.strip().casefold() for cell in header], [columns[name]] if name in columns else []
    while (heading := continued(name, len(found) + 1)) in headings:
        found.append(headings.index(heading))
    return found


def batch_rows(rows: list[Row], options: ReadOptions) -> Iterator[BatchRow]:
    (header_row, header), columns = batch_header(rows, options)
    places = [_with_continuations(header, columns, name) for name in (ID, SOURCE, "draft", "translation", CONTEXT)]
    for number, cells in rows:
        task, source, draft, translation, context = (
            trimmed("".join(cells[column] for column in own if column < len(cells))) for own in places
        )
        is_title = number < header_row and sum(bool(cell.strip()) for cell in cells) == 1
        if is_title or task.casefold() == ID or not (source or translation):
            continue
        if translation in CELL_ERRORS:
            cause = f"the spreadsheet turned the translation into {translation}. Type it again after an apostrophe."
            raise FormatError(cause, number, "row")
        yield BatchRow(task, source, draft, translation, context, number)
