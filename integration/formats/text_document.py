"""A file that is held as one text. A delivery replaces stretches of it, and keeps every other byte."""

import codecs
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from . import limits
from .document import Document
from .errors import FormatError
from .files import BOM, is_unicode, read_lines
from .invisible import invisible_problem
from .line_edits import encoding_for, keeping_the_mark
from .records import Unit
from .rendering import Renderer

LINE_END = re.compile(r"\r\n?|\n")


@dataclass(slots=True)
class Slot:
    """A unit, and the stretch of the document's text that its translation replaces."""

    unit: Unit
    start: int
    end: int
    encode: Callable[[str], str] = str
    """Writes a translation in the file's syntax, so that its quotes and markup stay text."""
    check: Callable[[str], str | None] | None = None
    """Finds a problem with a translation that only the format knows of."""


class Edit(NamedTuple):
    start: int
    end: int
    text: str


class TextDocument(Document):
    """A format needs only `slots`. One that does more than fill them, such as add entries, also overrides `edits`."""

    def slots(self) -> Iterable[Slot]:
        """The places in `self.text` to translate. A unit without a row gets the line that its slot starts on."""
        raise NotImplementedError

    def edits(self, renderer: Renderer) -> Iterable[Edit]:
        """The stretches of `self.text` that change, in any order. They must not overlap."""
        return (Edit(slot.start, slot.end, slot.encode(text)) for slot, text in self.translations(renderer))

    def translations(self, renderer: Renderer) -> Iterator[tuple[Slot, str]]:
        """The slots whose text changes."""
        for slot in self.parsed:
            rendering = renderer.whole(slot.unit, slot.check)
            if not rendering.kept and rendering.text != slot.unit.source:
                yield slot, rendering.text

    @cached_property
    def text(self) -> str:
        """The file without a byte-order mark, and with a line feed for each kind of line end."""
        return LINE_END.sub("\n", self._saved.removeprefix(BOM))

    @property
    def encoding(self) -> str | None:
        return self.options.encoding

    @property
    def exact_encoding(self) -> str | None:
        """The name under which a byte-order mark is read and written as text."""
        return keeping_the_mark(self.path, self.encoding)

    @cached_property
    def parsed(self) -> list[Slot]:
        slots = list(self.slots())
        for slot in slots:
            slot.unit.row = slot.unit.row or self.row_at(slot.start)
            slot.unit.problem = slot.unit.problem or invisible_problem(slot.unit.source)
        return slots

    def row_at(self, position: int) -> int:
        """The number of the line that holds this position of `self.text`."""
        return bisect_right(self.line_starts, position)

    @cached_property
    def line_starts(self) -> list[int]:
        return [0, *(end.end() for end in re.finditer("\n", self.text))]

    def units(self) -> Iterator[Unit]:
        return (slot.unit for slot in self.parsed)

    def write(self, out: Path, renderer: Renderer) -> None:
        text = self.edited(self.edits(renderer))
        out.write_bytes(text.encode(encoding_for([text], self.path, self.encoding, renderer)))

    def edited(self, edits: Iterable[Edit]) -> str:
        """The file as it was saved, with the edits. Their lines end as its first line does."""
        saved, mark = self._saved, int(self._saved.startswith(BOM))
        line_end = found[0] if (found := LINE_END.search(saved)) else "\n"
        # The places in `self.text` of the line feeds that stand for two characters.
        doubled = [end.start() - mark - count for count, end in enumerate(re.finditer("\r\n", saved))]
        parts, position = [], 0
        for start, end, text in sorted(edits, key=lambda edit: edit[:2]):
            parts += [saved[position : mark + start + bisect_left(doubled, start)], LINE_END.sub(line_end, text)]
            position = mark + end + bisect_left(doubled, end)
        return "".join(parts) + saved[position:]

    @cached_property
    def _saved(self) -> str:
        most = limits.MAX_TEXT_BYTES
        if self.path.stat().st_size > most:
            raise FormatError(f"it is over {most // 2**20:,} MB. Split the file.")
        text = "".join(read_lines(self.path, self.exact_encoding, marks=True, longest=most))
        if not text.isascii() and (named := self.options.encoding) and named == self.encoding:
            self._check_not_utf8(named)
        return text

    def _check_not_utf8(self, named: str) -> None:
        """An encoding is named for a whole folder, in which only some of the files may be that old."""
        as_utf8 = self.path.read_bytes().decode(errors="surrogateescape")
        if not codecs.lookup(named).name.startswith("utf") and not as_utf8.isascii() and is_unicode(as_utf8):
            raise FormatError(
                f"it is UTF-8 text, which {named} would garble. Add it with --encoding utf-8, and use --include to "
                "add a folder's older files apart."
            )
