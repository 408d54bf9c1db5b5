"""Read DOCX."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..options import ReadOptions
from ..records import LeftOut, Unit
from .passages import open_document, passages


def read(path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    for passage in passages(open_document(path)):
        if passage.spare:
            continue
        if passage.has_words:
            yield replace(passage.unit, source=passage.unit.source.strip())
        else:
            left_out(passage.unit.row, "no words")
