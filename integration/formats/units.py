"""Read and write units in any format."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from . import limits
from .document import Document
from .errors import FormatError, naming
from .files import replacing
from .options import ReadOptions
from .records import Cells, LeftOut, Unit, ignore
from .registry import TABLES, WRITABLE, format_of, input_format, load, named_format
from .sentences import pieces


def open_document(
    path: Path, options: ReadOptions, target_path: Path | None = None, left_out: LeftOut | None = None
) -> Document:
    """Nothing is read yet. `target_path` is a second file with the translations, such as a line-aligned one."""
    with naming(path):
        kind = input_format(path, options) if target_path is None else named_format(path)
        if target_path and not (kind.takes_target_file and named_format(target_path) == kind):
            if kind.has_keys and kind.takes_target_file:
                raise FormatError(f"its translations must be in the same format, and {target_path.name} is not.")
            alone = target_path if kind.takes_target_file else path
            raise FormatError(f"two aligned files must both be plain text. Add {alone.name} by itself.")
        return kind.load()(path, options, target_path, left_out or ignore)


def read_units(
    path: Path, options: ReadOptions, target_path: Path | None = None, left_out: LeftOut | None = None
) -> Iterator[Unit]:
    """Stream a file's units. A `FormatError` can come at any point."""
    yield from units_of(open_document(path, options, target_path, left_out))


def units_of(document: Document) -> Iterator[Unit]:
    """The document's units, split into sentences if its options ask for that, and within the limits."""
    longest, options = limits.MAX_SEGMENT_CHARACTERS, document.options
    with naming(document.path):
        units = document.units()
        if options.split_sentences:
            units = (sentence for unit in units for _, _, sentence in pieces(unit, options))
        for count, unit in enumerate(units, 1):
            if len(unit.source) > longest or (unit.target and len(unit.target) > longest):
                cause = f"a text is over {longest:,} characters long. Break it up, or use --split-sentences."
                raise FormatError(cause, unit.row, "row")
            if count > limits.MAX_ROWS:
                raise FormatError(f"there are over {limits.MAX_ROWS:,} units. Split the file.")
            yield unit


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
