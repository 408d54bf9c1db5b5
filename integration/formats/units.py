"""Read and write units in any format."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from . import limits, text
from .errors import FormatError, naming
from .files import replacing
from .options import ReadOptions
from .records import Cells, LeftOut, Unit, ignore
from .registry import FORMATS, TABLES, TEXT, WRITABLE, format_of, input_format, load
from .sentences import pieces


def read_units(
    path: Path, options: ReadOptions, target_path: Path | None = None, left_out: LeftOut | None = None
) -> Iterator[Unit]:
    """Stream a file's units, or those of two line-aligned files. A `FormatError` can come at any point."""
    longest = limits.MAX_SEGMENT_CHARACTERS
    with naming(path):
        units = _units(path, options, target_path, left_out or ignore)
        if options.split_sentences:
            units = (sentence for unit in units for _, _, sentence in pieces(unit, options))
        for count, unit in enumerate(units, 1):
            if len(unit.source) > longest or (unit.target and len(unit.target) > longest):
                cause = f"a text is over {longest:,} characters long. Break it up, or use --split-sentences."
                raise FormatError(cause, unit.row, "row")
            if count > limits.MAX_ROWS:
                raise FormatError(f"there are over {limits.MAX_ROWS:,} units. Split the file.")
            yield unit


def _units(path: Path, options: ReadOptions, target_path: Path | None, left_out: LeftOut) -> Iterator[Unit]:
    if target_path is None:
        return load(input_format(path, options).reader).read(path, options, left_out)
    for each in (path, target_path):
        if FORMATS.get(each.suffix.lower(), TEXT) is not TEXT:
            raise FormatError(f"two aligned files must both be plain text. Add {each.name} by itself.")
    return text.read_aligned(path, target_path, options, left_out)


def write_units(path: Path, units: Iterable[Unit], source_lang: str, target_lang: str) -> int:
    """Write the format that the extension names, and return the number of units."""
    count = 0

    def counted() -> Iterator[Unit]:
        nonlocal count
        for unit in units:
            count += 1
            yield unit

    with replacing(path) as temporary:
        load(format_of(path, WRITABLE).writer).write(temporary, counted(), source_lang, target_lang)
    return count


def write_table(path: Path, header: Sequence[str], rows: Iterable[Cells]) -> None:
    """A plain sheet in which numbers stay numbers, and text never becomes a formula."""
    with replacing(path) as temporary:
        load(format_of(path, TABLES).writer).write_table(temporary, header, rows)
