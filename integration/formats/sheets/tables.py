"""Write CSV, TSV and XLSX."""

import csv
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from ..records import BatchRow, Cells, Unit
from .cell_text import continued, in_cells
from .formulas import guarded

BATCH_WIDTHS = {"id": 16, "source": 50, "draft": 50, "translation": 50, "context": 35}


def write(path: Path, units: Iterable[Unit], source_lang: str, target_lang: str) -> None:
    rows = ((unit.source, unit.target, unit.unit_id, unit.context, unit.note) for unit in units)
    write_table(path, ["source", "target", "id", "context", "note"], rows, [60, 60, 20, 30, 30])


def write_batch(path: Path, rows: Iterable[BatchRow], source_lang: str, target_lang: str) -> None:
    """In XLSX, a text that is too long for one cell goes on in further columns."""
    split = in_cells if path.suffix.lower() == ".xlsx" else lambda text: [text]
    parts = [{name: split(getattr(row, name)) for name in BATCH_WIDTHS} for row in rows]
    counts = {name: max((len(row[name]) for row in parts), default=1) for name in BATCH_WIDTHS}
    counts["translation"] = max(counts["translation"], counts["source"])
    columns = [(name, part) for name, count in counts.items() for part in range(count)]
    cells = ([row[name][part] if part < len(row[name]) else "" for name, part in columns] for row in parts)
    header = [continued(name, part + 1) for name, part in columns]
    write_table(path, header, cells, [BATCH_WIDTHS[name] for name, _ in columns])


def write_table(path: Path, header: Sequence[str], rows: Iterable[Cells], widths: Sequence[int] = ()) -> None:
    if path.suffix.lower() == ".xlsx":
        from .workbook_writing import write_workbook

        write_workbook(path, header, rows, widths or [20] * len(header))
        return
    # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
    encoding, separator = ("utf-8", "\t") if path.suffix.lower() == ".tsv" else ("utf-8-sig", ",")
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(
            [guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in chain([header], rows)
        )
