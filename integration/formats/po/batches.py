"""An offline batch as a PO file. Each entry's msgctxt is its task's id, and its draft is fuzzy."""

from collections.abc import Iterator
from pathlib import Path

from ..options import ReadOptions
from ..records import BatchRow
from .catalogue import Catalogue
from .entries import EXTRACTED


def read_batch(path: Path, options: ReadOptions) -> Iterator[BatchRow]:
    """What is still fuzzy is no answer, so that a draft which comes back untouched is not paid for."""
    for entry in Catalogue(path, options).entries:
        if not entry.obsolete:
            text, context = entry.texts.get("msgstr", ""), "\n".join(entry.commented(EXTRACTED).values())
            draft, translation = (text, "") if "fuzzy" in entry.flags else ("", text)
            yield BatchRow(entry.texts.get("msgctxt", ""), entry.texts["msgid"], draft, translation, context, entry.row)
