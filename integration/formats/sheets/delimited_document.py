"""A CSV or TSV file. A delivery writes only the cells that change, and the texts that would run as formulas."""

import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from ..document import Document
from ..files import read_lines
from ..headings import CONTEXT, NOTE
from ..languages import SOURCE
from ..line_edits import line_end, write_edited
from ..records import BatchRow, Unit
from ..rendering import Renderer
from .delimited import read, read_batch, records, table
from .dialects import Dialect, find_dialect
from .filling import changed_cells, free_column
from .formulas import guarded, is_formula


class Delimited(Document):
    def units(self) -> Iterator[Unit]:
        return read(self.path, self.options, self.left_out)

    def write(self, out: Path, renderer: Renderer) -> None:
        options = renderer.options
        dialect = find_dialect(self.path, options)
        layout, rows = table(self.path, options, dialect)
        changes = changed_cells(layout, rows, free_column(layout, records(self.path, options, dialect)), renderer)
        # The rows that were read have lost their apostrophes, so the saved ones are looked at.
        for number, cells in records(self.path, options, dialect) if changes else ():
            for column in (layout.columns.get(role, len(cells)) for role in (SOURCE, CONTEXT, NOTE)):
                if column < len(cells) and is_formula(cells[column]):
                    changes.setdefault(number, {})[column] = cells[column]
        edits: dict[int, str] = {}
        for number, (first, lines) in enumerate(
            _saved_rows(self.path, options.encoding, dialect) if changes else (), 1
        ):
            if number in changes:
                edits |= dict.fromkeys(range(first, first + len(lines)), "")
                edits[first] = _with_cells("".join(lines), changes[number], dialect)
        # Excel takes a CSV file for UTF-8 only if it starts with a byte-order mark.
        fallback = "utf-8" if dialect.separator == "\t" else "utf-8-sig"
        write_edited(self.path, out, edits, options.encoding, renderer, fallback)

    def batch_rows(self) -> Iterator[BatchRow]:
        return read_batch(self.path, self.options)


def _saved_rows(path: Path, encoding: str | None, dialect: Dialect) -> Iterator[tuple[int, list[str]]]:
    """Each row's lines, and the number of the first."""
    first = 1 + dialect.hinted
    for _, lines in dialect.parse_with_lines(islice(read_lines(path, encoding), dialect.hinted, None)):
        yield first, lines
        first += len(lines)


def _with_cells(row: str, texts: dict[int, str], dialect: Dialect) -> str:
    end = line_end(row)
    cells = _saved_cells(row.removesuffix(end), dialect)
    # A TSV file's quoting must stay of one kind, since that is what tells it from quotation marks in the text.
    always = dialect.quoting == "all" or (dialect.separator != "\t" and _quotes_everything(cells, dialect))
    for column, text in texts.items():
        cells += [""] * (column + 1 - len(cells))
        text = guarded(text)
        if dialect.quoting == "none":
            text = re.sub(r"[\t\r\n]+", " ", text)
        elif always or _needs_quotes(text, dialect) or (dialect.quoting == "commas" and "," in text):
            text = '"' + text.replace('"', '""') + '"'
        cells[column] = text
    return dialect.separator.join(cells) + end


def _saved_cells(row: str, dialect: Dialect) -> list[str]:
    """The cells with their quotes. The row is known to be well formed."""
    if dialect.quoting == "none":
        return row.split(dialect.separator)
    separator, padding = re.escape(dialect.separator), " *" * dialect.padded
    return re.findall(f'({padding}"(?:[^"]++|"")*+"|[^{separator}]*){separator}', row + dialect.separator)


def _needs_quotes(text: str, dialect: Dialect) -> bool:
    return any(character in text for character in (dialect.separator, '"', "\r", "\n"))


def _quotes_everything(cells: list[str], dialect: Dialect) -> bool:
    filled = [cell.strip() for cell in cells if cell.strip()]
    return all(cell[0] == '"' for cell in filled) and not all(_needs_quotes(cell[1:-1], dialect) for cell in filled)
