"""The shape that every format has: a file gives its units, and then takes their texts."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from .errors import FormatError
from .options import ReadOptions
from .records import BatchRow, LeftOut, Unit, ignore
from .rendering import Renderer


@dataclass
class Document:
    """One file. A format that is edited as text starts from `TextDocument`, which writes the file for it."""

    path: Path
    options: ReadOptions
    target_path: Path | None = None
    """The file with its translations, in a format that keeps each language in a file of its own."""
    left_out: LeftOut = ignore

    def __post_init__(self) -> None:
        """A format can adjust its options here."""

    def units(self) -> Iterable[Unit]:
        """The same units in the same order, each time that the file is opened."""
        raise NotImplementedError

    def write(self, out: Path, renderer: Renderer) -> None:
        """Write the file again with its structure kept. Ask `renderer` once for each unit's text, in their order."""
        raise NotImplementedError

    def stated_target(self) -> str | None:
        """The language that the file says its translations are in. Only the start of the file is read."""
        return None

    def batch_rows(self) -> Iterable[BatchRow]:
        raise FormatError("its format cannot hold a batch. Return the batch in the format that it was sent in.")
