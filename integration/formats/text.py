"""Plain text: a unit a line, in one file or in two aligned files."""

import re
from collections.abc import Iterable, Iterator
from itertools import zip_longest
from pathlib import Path

from .document import Document
from .errors import FormatError
from .files import read_lines
from .invisible import invisible_problem
from .line_edits import write_edited
from .options import ReadOptions
from .records import LeftOut, Unit
from .rendering import Renderer

LINE_BREAK = re.compile(r"[\r\n]+")


class Text(Document):
    """It is streamed, since a corpus can be far larger than a `TextDocument`."""

    def units(self) -> Iterator[Unit]:
        if self.target_path:
            yield from _read_aligned(self.path, self.target_path, self.options, self.left_out)
            return
        for unit, _ in self._lines():
            if self.options.need_targets and "\t" in unit.source:
                cause = (
                    "plain text has no translations. Add --separator tab if tabs part its columns, or a second file."
                )
                raise FormatError(cause, unit.row)
            yield unit

    def write(self, out: Path, renderer: Renderer) -> None:
        edits = {}
        for unit, line in self._lines():
            if not (rendering := renderer.whole(unit)).kept:
                edits[unit.row] = line.replace(unit.source, LINE_BREAK.sub(" ", rendering.text), 1)
        write_edited(self.path, out, edits, self.options.encoding, renderer)

    def _lines(self) -> Iterator[tuple[Unit, str]]:
        for row, line in enumerate(read_lines(self.path, self.options.encoding), 1):
            if source := line.strip():
                yield _unit(source, None, row), line


def _read_aligned(path: Path, target_path: Path, options: ReadOptions, left_out: LeftOut) -> Iterator[Unit]:
    lines = zip_longest(read_lines(path, options.encoding), read_lines(target_path, options.encoding))
    for row, (source, target) in enumerate(lines, 1):
        if source is None or target is None:
            if (source or target or "").strip():
                raise _uneven(path, target_path, options, row)
        elif source.strip():
            yield _unit(source.strip(), target.strip() or None, row)
        elif target.strip():
            left_out(row, "no source text")


def _unit(source: str, target: str | None, row: int) -> Unit:
    return Unit(source, target, row=row, problem=invisible_problem(source))


def _uneven(path: Path, target_path: Path, options: ReadOptions, row: int) -> FormatError:
    sources, targets = (sum(1 for _ in read_lines(each, options.encoding)) for each in (path, target_path))
    return FormatError(
        f"it has {sources:,} lines, but {target_path.name} has {targets:,}. "
        "Aligned files need the same number of lines: look for a missing or broken one.",
        row,
    )


def write(path: Path, units: Iterable[Unit], source_lang: str, target_lang: str) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        for unit in units:
            if unit.target:
                raise FormatError("plain text has no place for translations. Use .tsv, .xlsx, .jsonl or .tmx.")
            file.write(LINE_BREAK.sub(" ", unit.source) + "\n")
