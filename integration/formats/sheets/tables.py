"""Write CSV, TSV and XLSX."""

import csv
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from ..records import BatchRow, Cells, Unit
from .formulas import guarded


def write(path: Path, units: Iterable[Unit], source_lang: str, target_lang: str) -> None:
    rows = ((unit.source, unit.target, unit.unit_id, unit.context, unit.note) for unit in units)
    write_table(path, ["source", "target", "id", "context", "note"], rows, [60, 60, 20, 30, 30])


def write_batch(path: Path, rows: Iterable[BatchRow], source_lang: str, target_lang: str) -> None:
    cells = ((row.id, row.source, row.draft, row.translation, row.context) for row in rows)
    write_table(path, ["id", "source", "draft", "translation", "context"], cells, [16, 50, 50, 50, 35])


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
