"""Which of a sheet's cells a delivery changes."""

from collections.abc import Iterator

from ..headings import CONFIDENCE, STATUS
from ..languages import TARGET
from ..records import ignore
from ..rendering import Renderer
from ..statuses import is_unfinished, mark_for
from .grid import units_with_cells
from .header_row import Row
from .layout import MARKS, MARKS_HEADING, Layout


def free_column(layout: Layout, rows: Iterator[Row]) -> int:
    """Where new columns start. In a sheet with no header, that is where an earlier delivery put its marks."""
    width = 0
    for _, cells in rows:
        if not layout.header and (column := layout.mark_column(cells)):
            return column
        width = max(width, len(cells))
    return width


def _with_needed_columns(layout: Layout, free: int) -> tuple[dict[str, int], dict[int, str]]:
    """The columns by role, and the headings of those that are new."""
    columns, headings = dict(layout.columns), {}
    for role, heading in ((TARGET, TARGET), (MARKS, MARKS_HEADING)):
        if role not in columns:
            columns[role], headings[free], free = free, heading, free + 1
    return columns, headings


def changed_cells(layout: Layout, rows: Iterator[Row], free: int, renderer: Renderer) -> dict[int, dict[int, str]]:
    """The new texts by row and column. A row whose translation is kept has none, and then no column is added for it."""
    columns, headings = _with_needed_columns(layout, free)
    free += len(headings)
    changes, widths = {}, {}
    for unit, cells in units_with_cells(layout, rows, ignore):
        rendering = renderer.whole(unit)
        finished = rendering.human and not rendering.problem
        if rendering.kept or (finished and rendering.text == unit.target):
            continue
        old = dict(enumerate(cells))
        new = {columns[MARKS]: mark_for(rendering)}
        # Without a header, an earlier delivery's marks are known only by being last in their rows.
        if rendering.confidence is not None and CONFIDENCE not in columns and layout.header_row:
            columns[CONFIDENCE], headings[free] = free, CONFIDENCE
        if CONFIDENCE in columns and rendering.written_confidence != old.get(columns[CONFIDENCE], ""):
            new[columns[CONFIDENCE]] = rendering.written_confidence
        if rendering.text != (unit.target or unit.unfinished):
            new[columns[TARGET]] = rendering.text
        # A status column of the user's own is theirs, except where it would call finished text unfinished.
        if finished and STATUS in columns and is_unfinished(old.get(columns[STATUS], "")):
            new[columns[STATUS]] = ""
        if new := {column: text for column, text in new.items() if text != old.get(column)}:
            changes[unit.row] = new
            widths[unit.row] = len(cells)
    # People's rows get the empty cell too, since strict readers refuse a short row.
    for row in (row for row, width in widths.items() if columns.get(CONFIDENCE, -1) >= width):
        changes[row].setdefault(columns[CONFIDENCE], "")
    if changes and headings and layout.header_row:
        changes[layout.header_row] = headings
    return changes
