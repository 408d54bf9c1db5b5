"""Copy a text file with some of its lines replaced, and the others as they were."""

import codecs
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from .files import BOM, read_lines
from .rendering import Renderer

# The new text of each line that changes, by its number. It may be empty, or hold several lines.
Edits = Mapping[int, str]


def line_end(line: str) -> str:
    return line[len(line.rstrip("\r\n")) :]


def fits(texts: Iterable[str], encoding: str | None) -> bool:
    try:
        return all(text.encode(encoding).decode(encoding) == text for text in texts) if encoding else True
    except UnicodeError:
        return False


def write_edited(
    original: Path, out: Path, edits: Edits, encoding: str | None, renderer: Renderer, fallback: str = "utf-8"
) -> None:
    if not edits:
        shutil.copyfile(original, out)
        return
    exact, written = (
        keeping_the_mark(original, encoding),
        encoding_for(edits.values(), original, encoding, renderer, fallback),
    )
    with out.open("w", encoding=written, newline="") as file:
        for row, line in enumerate(read_lines(original, exact, marks=True), 1):
            file.write(BOM * line.startswith(BOM) + edits[row] if row in edits else line)


def encoding_for(
    texts: Iterable[str], original: Path, encoding: str | None, renderer: Renderer, fallback: str = "utf-8"
) -> str:
    """The original's encoding. If that cannot hold the texts it is `fallback`, and the delivery's report says so."""
    exact = keeping_the_mark(original, encoding)
    if fits(texts, exact):
        return exact or "utf-8"
    renderer.flag(0, f"{encoding} cannot hold the translations, so the file is written in UTF-8")
    return fallback


def keeping_the_mark(path: Path, encoding: str | None) -> str | None:
    """The same encoding under a name that takes a byte-order mark as text, and so neither adds nor drops one."""
    try:
        name = codecs.lookup(encoding or "").name
    except LookupError:
        return encoding  # No name means UTF-8, and `read_lines` explains one that is not known.
    if name not in ("utf-16", "utf-32"):
        return name.removesuffix("-sig")
    with path.open("rb") as file:
        return f"{name}-le" if file.read(2) == codecs.BOM_LE else f"{name}-be"
