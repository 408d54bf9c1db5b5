"""Batches for translators who work offline."""

from collections.abc import Iterable
from pathlib import Path

from . import limits
from .errors import FormatError, naming
from .files import replacing
from .options import ReadOptions
from .records import BatchRow
from .registry import BATCHES, PO, XLIFF, check_readable, format_of, load


def write_batch(path: Path, rows: Iterable[BatchRow], source_lang: str, target_lang: str) -> None:
    with replacing(path) as temporary:
        load(format_of(path, BATCHES).writer).write_batch(temporary, rows, source_lang, target_lang)


def read_batch(path: Path, options: ReadOptions) -> list[BatchRow]:
    """Every row that has an id, translated or not. A row that stands twice comes back once."""
    found: dict[tuple[str, str], BatchRow] = {}
    with naming(path):
        check_readable(path)
        kind = format_of(path, BATCHES)
        place = "line" if kind in (XLIFF, PO) else "row"
        for count, row in enumerate(kind.load()(path, options).batch_rows(), 1):
            if count > limits.MAX_BATCH_ROWS:
                raise FormatError(f"there are over {limits.MAX_BATCH_ROWS:,} rows. Split the file.")
            if len(row.translation) > limits.MAX_SEGMENT_CHARACTERS:
                cause = f"the translation is over {limits.MAX_SEGMENT_CHARACTERS:,} characters long. Shorten it."
                raise FormatError(cause, row.row, place)
            if not row.id:
                if row.translation:
                    raise FormatError("this translation has no id. Copy it from the batch as sent.", row.row, place)
                continue
            earlier = found.get((row.id, row.source))
            if earlier is None or not earlier.translation:
                found[row.id, row.source] = row
            elif row.translation not in ("", earlier.translation):
                cause = f"{row.id} has another translation in {place} {earlier.row}. Keep one of the two."
                raise FormatError(cause, row.row, place)
    return list(found.values())
