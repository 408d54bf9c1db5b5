"""Stream a PO file's entries, by handing polib a few hundred lines at a time."""

import codecs
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

import polib

from ..errors import FormatError
from ..files import read_lines

CHUNK_LINES = 500
CHARSET = re.compile(rb'Content-Type:[^"]*charset=\s*([\w.:-]+)', re.IGNORECASE)
STATEMENT = re.compile(r'(msgctxt|msgid_plural|msgid|msgstr(?:\[\d\])?)?\s*("(?:[^"\\]++|\\.)*+")')
ESCAPES = re.compile(r"((?:\\(?:a|[0-3]?[0-7]{1,2}|x[0-9a-fA-F]{2}))+)|\\.")
CRAMPED_COMMENT = re.compile(r"^(#(?:~?\||[.:,])?+)(?=\S)")
# Stands before each later chunk, whose first comment polib would otherwise take for the file's own.
LEAD_IN = ['msgid ""', 'msgstr ""']
OUT_OF_PLACE = "this line is out of place. Each entry needs a msgid and then a msgstr."


class _Lines(str):
    """polib cuts its input with `splitlines`, which would also cut at a U+2028 inside a message."""

    def splitlines(self, keepends: bool = False) -> list[str]:  # pyright: ignore[reportIncompatibleMethodOverride]
        return self.split("\n")


def open_catalogue(path: Path, encoding: str | None) -> tuple[polib.POFile, Iterator[polib.POEntry]]:
    """The header, and every entry after it with the line on which it starts as `linenum`."""
    chunks = _chunks(path, encoding or _declared_encoding(path))
    header = next(chunks)
    first = list(header)
    header.clear()
    return header, chain(first, chain.from_iterable(chunks))


def _chunks(path: Path, encoding: str | None) -> Iterator[polib.POFile]:
    chunk: list[str] = []
    offset, last, commented, row = 0, "msgstr", False, 0
    for row, line in enumerate(read_lines(path, encoding), 1):
        line, keyword = _checked(_plainly_escaped(line.strip(), encoding, row), row)
        if keyword in ("msgctxt", "msgid") and last.startswith("msgid"):
            raise FormatError(OUT_OF_PLACE, row)
        starts_entry = last.startswith("msgstr") and not commented and keyword in ("#", "msgctxt", "msgid")
        if starts_entry and len(chunk) >= CHUNK_LINES:
            yield _parsed(chunk, offset)
            chunk, offset = list(LEAD_IN), row - 1 - len(LEAD_IN)
        chunk.append(line)
        if keyword:
            commented = keyword == "#"
            last = last if commented else keyword
    if not last.startswith("msgstr"):
        raise FormatError("the last entry has no msgstr. The file may be cut short: get it again.", row)
    yield _parsed(chunk, offset)


def _plainly_escaped(line: str, encoding: str | None, row: int) -> str:
    """polib knows neither \\a nor bytes in octal or hex, and would write them back with the backslash doubled."""
    if "\\" not in line or (line.startswith("#") and not line.startswith("#~")):
        return line

    def spell(escape: re.Match[str]) -> str:
        return polib.escape(codecs.escape_decode(escape[1])[0].decode(encoding or "utf-8")) if escape[1] else escape[0]

    try:
        return ESCAPES.sub(spell, line)
    except ValueError:
        raise FormatError("its escaped bytes are not text in the file's charset. Correct them.", row) from None


def _checked(line: str, row: int) -> tuple[str, str | None]:
    """The line as polib needs it, and its keyword. polib would drop the last letter of an unclosed string."""
    if not line:
        return line, None
    if line.startswith("#~") and not line.startswith("#~|"):
        match = STATEMENT.fullmatch(line[2:].strip())
        return (f"#~ {match[1] or ''} {match[2]}", match[1]) if match else ("", None)
    if line.startswith("#"):
        return CRAMPED_COMMENT.sub(r"\1 ", line), "#"
    if not (match := STATEMENT.fullmatch(line)):
        raise FormatError("this is not a line of a PO file. Check its keyword and its quotes.", row)
    return f"{match[1] or ''} {match[2]}", match[1]


def _parsed(lines: list[str], offset: int) -> polib.POFile:
    # polib loses the last entry if a comment follows it.
    while lines and (not lines[-1] or (lines[-1].startswith("#") and not lines[-1].startswith("#~ "))):
        lines.pop()
    try:
        entries = polib.pofile(_Lines("\n".join(lines) + "\n"), encoding="utf-8")
    except OSError as error:
        line = re.search(r"line (\d+)", str(error))
        raise FormatError(OUT_OF_PLACE, int(line[1]) + offset if line else 0) from error
    for entry in entries:
        entry.linenum = (entry.linenum or 1) + offset
    return entries


def _declared_encoding(path: Path) -> str | None:
    with path.open("rb") as file:
        match = CHARSET.search(b"".join(islice(iter(lambda: file.readline(1000), b""), 1000)))
    if not match or match[1] == b"CHARSET":
        return None
    try:
        name = codecs.lookup(match[1].decode()).name
    except LookupError as error:
        raise FormatError(f"its charset {match[1].decode()} is unknown. Name the right one with --encoding.") from error
    return None if name in ("utf-8", "ascii") else name
