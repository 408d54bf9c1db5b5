"""Rows of cells as units, as a returned batch, and as the cells that a delivery fills in."""

from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter

from .. import limits
from ..errors import FormatError
from ..headings import CONTEXT, ID, NOTE, STATUS, understand, words_of
from ..languages import SOURCE, TARGET
from ..options import ReadOptions
from ..records import BatchRow, LeftOut, Unit, ignore
from ..rendering import Renderer
from .layout import SAMPLE_ROWS, Layout, Row, find_layout

STATUS_HEADING = "translation_status"
UNFINISHED = ("machine", "fuzzy", "human; check")
CELL_ERRORS = frozenset({"#NAME?", "#VALUE!", "#REF!", "#N/A", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!", "#ERROR!"})


def laid_out(rows: Iterator[Row], options: ReadOptions) -> tuple[Layout, Iterator[Row]]:
    """The layout that the first rows show, and all the rows again."""
    sample = list(islice(rows, SAMPLE_ROWS))
    return find_layout(sample, options) if sample else Layout({SOURCE: 0}), chain(sample, rows)


def units(layout: Layout, rows: Iterator[Row], left_out: LeftOut) -> Iterator[Unit]:
    # A role with no column reads the last cell of the padding.
    pick = itemgetter(*(layout.columns.get(role, -1) for role in (SOURCE, TARGET, ID, CONTEXT, NOTE, STATUS)))
    padding = [""] * (max(layout.columns.values()) + 2)
    header, before = layout.header, layout.header_row or layout.title_row
    heading = pick(header + padding)[0]
    for number, cells in rows:
        if number <= before:
            if number != layout.header_row:
                left_out(number, "above the header" if header else "a title above the table")
            continue
        source, target, unit_id, context, note, status = map(str.strip, pick(cells + padding))
        if not source or source in CELL_ERRORS:
            left_out(number, "no source text")
        elif source == heading and any(header[1:]) and [cell.strip() for cell in cells] == header:
            left_out(number, "the header again")
        else:
            if target in CELL_ERRORS or (status and status.lower().startswith(UNFINISHED)):
                target = ""
            yield Unit(source, target or None, unit_id or None, context or None, note or None, number)


def filled_in(
    layout: Layout, rows: Iterator[Row], width: int, renderer: Renderer
) -> Iterator[tuple[int, dict[int, str]]]:
    """For each row that changes, its new cells by column. Columns that are missing go after the first `width`."""
    headings = {}
    if (target := layout.columns.get(TARGET)) is None:
        target, width = width, width + 1
        headings[target] = TARGET
    status = layout.columns.get(STATUS)
    # A status column of the user's own is theirs to keep.
    if status is None or (layout.header and words_of(layout.header[status]) != words_of(STATUS_HEADING)):
        status = width
        headings[status] = STATUS_HEADING
    if layout.header_row:
        yield layout.header_row, headings
    for unit in units(layout, rows, ignore):
        rendering = renderer.whole(unit)
        mark = ("human" if rendering.human else "machine") + (
            f"; check: {rendering.problem}" if rendering.problem else ""
        )
        yield unit.row, {status: mark} | ({} if rendering.text == unit.target else {target: rendering.text})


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
    found = list(islice(rows, limits.MAX_BATCH_ROWS + 1))
    if len(found) > limits.MAX_BATCH_ROWS:
        raise FormatError(f"there are over {limits.MAX_BATCH_ROWS:,} rows. Split the file.")
    return found


def batch_rows(rows: list[Row], options: ReadOptions) -> Iterator[BatchRow]:
    (header_row, header), columns = batch_header(rows, options)
    pick = itemgetter(*(columns.get(name, -1) for name in (ID, SOURCE, "draft", "translation", CONTEXT)))
    padding = [""] * (len(header) + 1)
    for number, cells in rows:
        task, source, draft, translation, context = map(str.strip, pick(cells + padding))
        is_title = number < header_row and sum(bool(cell.strip()) for cell in cells) == 1
        if is_title or task.casefold() == ID or not (source or translation):
            continue
        if translation in CELL_ERRORS:
            cause = f"the spreadsheet turned the translation into {translation}. Type it again after an apostrophe."
            raise FormatError(cause, number, "row")
        yield BatchRow(task, source, draft, translation, context, number)
