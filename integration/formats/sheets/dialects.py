"""Which separator and which quoting a CSV or TSV file was saved with."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from ..errors import FormatError
from ..files import read_lines
from ..options import ReadOptions
from ..statuses import MARK
from .header_row import HEADER_WITHIN, Row, find_header
from .layout import SAMPLE_ROWS

# The rarer in ordinary text, the earlier.
SEPARATORS = "\t|;,"
HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
QUOTED_ROWS_TO_JUDGE = 1000
# A table copied out of a chat or a README brings its Markdown fence along.
BLANK = re.compile(r"\s*+(?:```\w*\s*)?")


# Which cells are in quotes: none, those that must be, those with a comma too, or all.
Quoting = Literal["none", "needed", "commas", "all"]


@dataclass(frozen=True)
class Dialect:
    """`hinted` tells that the first line is Excel's `sep=;`."""

    separator: str
    quoting: Quoting = "needed"
    hinted: bool = False

    @property
    def padded(self) -> bool:
        """Whether spaces after a separator are passed over."""
        return self.separator not in "\t "

    def parse(self, lines: Iterator[str]) -> Iterator[list[str]]:
        quoting = csv.QUOTE_NONE if self.quoting == "none" else csv.QUOTE_MINIMAL
        return csv.reader(lines, delimiter=self.separator, quoting=quoting, skipinitialspace=self.padded, strict=True)

    def parse_with_lines(self, lines: Iterator[str]) -> Iterator[tuple[list[str], list[str]]]:
        """Each row's cells, and the lines that it was saved as."""
        saved: list[str] = []

        def recorded() -> Iterator[str]:
            for line in lines:
                saved.append(line)
                yield line

        for cells in self.parse(recorded()):
            yield cells, saved.copy()
            saved.clear()


def find_dialect(path: Path, options: ReadOptions) -> Dialect:
    lines = list(islice(read_lines(path, options.encoding), 3 * SAMPLE_ROWS))
    hint = HINT.fullmatch(lines[0]) if lines else None
    if options.separator:
        separator = "\t" if options.separator == "tab" else options.separator
    else:
        separator = hint[1] if hint else _find_separator(lines, "\t" if path.suffix.lower() == ".tsv" else ",", options)
    quoting = _tab_quoting(read_lines(path, options.encoding)) if separator == "\t" else "needed"
    return Dialect(separator, quoting, hint is not None)


def _find_separator(lines: list[str], usual: str, options: ReadOptions) -> str:
    """The one that reveals a header, or else the one that cuts the rows most evenly."""
    samples = {separator: _sample(lines, separator) for separator in SEPARATORS}
    headers = {separator: find_header(rows, options) for separator, rows in samples.items()}
    evenness = {separator: _evenness(rows) for separator, rows in samples.items()}
    if usual == "\t" and evenness[usual] == 1:
        return usual
    if revealing := [each for each, header in headers.items() if header and len(header[1]) > 1]:
        return max(revealing, key=lambda each: evenness[each])
    if any(headers.values()):
        # A single column: whatever the separator was, the text holds none of it outside quotes.
        for each in usual + ";" + SEPARATORS:
            if all(len(cells) == 1 for _, cells in samples[each]):
                return each
    best = max(SEPARATORS, key=lambda each: evenness[each])
    if usual == "\t" and not evenness["\t"] and evenness[best] == 1 and len(samples[best]) > 2:
        raise FormatError(f"it has no tabs, but a '{best}' in every row. Say --separator '{best}' or --separator tab.")
    return best if usual == "," and evenness[best] > 0.5 else usual


def _sample(lines: list[str], separator: str) -> list[Row]:
    rows: list[Row] = []
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t")
    try:
        for number, cells in enumerate(islice(reader, SAMPLE_ROWS + HEADER_WITHIN), 1):
            if not BLANK.fullmatch("".join(cells)):
                rows.append((number, cells))
    except csv.Error:
        pass  # Reading the file proper names the row.
    return rows


def _evenness(rows: list[Row]) -> float:
    """A delivery's mark and the confidence after it are not counted, since only some rows have them."""

    def width(cells: list[str]) -> int:
        return next((at for at in range(max(2, len(cells) - 2), len(cells)) if MARK.fullmatch(cells[at])), len(cells))

    widths = Counter(width(cells) for _, cells in rows)
    del widths[1]
    return max(widths.values()) / len(rows) if widths else 0


def _tab_quoting(lines: Iterator[str]) -> Quoting:
    """A spreadsheet quotes cells in a TSV file, but in a corpus a quotation mark is only text.

    They are syntax if they all stand where a spreadsheet would put them, and for a reason that it would have.
    """
    judged, needed, everywhere, for_commas = 0, False, True, True
    try:
        for cells, raw in Dialect("\t").parse_with_lines(lines):
            text = "".join(raw)
            if '"' in text:
                quoted = {cell: '"' + cell.replace('"', '""') + '"' in text for cell in cells if cell}
                bare_quote = any('"' in cell and not inside for cell, inside in quoted.items())
                swallowed_rows = len(raw) > 1 < len(cells) and all(line.count("\t") == len(cells) - 1 for line in raw)
                if bare_quote or swallowed_rows:
                    return "none"
                needed = needed or any(re.search('["\t\r\n]', cell) for cell in cells)
                everywhere = everywhere and all(quoted.values())
                for_commas = for_commas and all(inside == ("," in cell) for cell, inside in quoted.items())
                if (judged := judged + 1) == QUOTED_ROWS_TO_JUDGE:
                    break
            elif text.strip():
                everywhere, for_commas = False, for_commas and "," not in text
    except csv.Error:
        return "none"
    if not judged:
        return "none"
    return "all" if everywhere else "commas" if for_commas else "needed" if needed else "none"
