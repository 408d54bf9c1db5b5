"""Which separator and which quoting a CSV or TSV file was saved with."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from ..errors import FormatError
from ..files import read_lines
from ..options import ReadOptions
from .layout import HEADER_WITHIN, SAMPLE_ROWS, Row, find_header

# The rarer in ordinary text, the earlier.
SEPARATORS = "\t|;,"
HINT = re.compile(r'"?sep=([^"\r\n])"?[,;\t]*\s*', re.IGNORECASE)
QUOTED_ROWS_TO_JUDGE = 1000
# A table copied out of a chat or a README brings its Markdown fence along.
BLANK = re.compile(r"\s*+(?:```\w*\s*)?")


@dataclass(frozen=True)
class Dialect:
    """`hinted` tells that the first line is Excel's `sep=;`."""

    separator: str
    quoted: bool = True
    hinted: bool = False

    def parse(self, lines: Iterator[str]) -> Iterator[list[str]]:
        quoting = csv.QUOTE_MINIMAL if self.quoted else csv.QUOTE_NONE
        padded = self.separator not in "\t "
        return csv.reader(lines, delimiter=self.separator, quoting=quoting, skipinitialspace=padded, strict=True)


def find_dialect(path: Path, options: ReadOptions) -> Dialect:
    lines = list(islice(read_lines(path, options.encoding), 3 * SAMPLE_ROWS))
    hint = HINT.fullmatch(lines[0]) if lines else None
    if options.separator:
        separator = "\t" if options.separator == "tab" else options.separator
    else:
        separator = hint[1] if hint else _find_separator(lines, "\t" if path.suffix.lower() == ".tsv" else ",", options)
    quoted = separator != "\t" or _quotes_are_syntax(read_lines(path, options.encoding))
    return Dialect(separator, quoted, hint is not None)


def _find_separator(lines: list[str], usual: str, options: ReadOptions) -> str:
    """The one that reveals a header, or else the one that cuts the rows most evenly."""
    samples = {separator: _sample(lines, separator) for separator in SEPARATORS}
    headers = {separator: find_header(rows, options) for separator, rows in samples.items()}
    evenness = {separator: _evenness(rows) for separator, rows in samples.items()}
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
    widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
    return max(widths.values()) / len(rows) if widths else 0


def _quotes_are_syntax(lines: Iterator[str]) -> bool:
    """A spreadsheet quotes cells in a TSV file, but in a corpus a quotation mark is only text.

    They are syntax if they all stand where a spreadsheet would put them, and for a reason that it would have.
    """
    raw: list[str] = []

    def recorded() -> Iterator[str]:
        for line in lines:
            raw.append(line)
            yield line

    judged, needed, everywhere, for_commas = 0, False, True, True
    try:
        for cells in Dialect("\t").parse(recorded()):
            text = "".join(raw)
            if '"' in text:
                quoted = {cell: '"' + cell.replace('"', '""') + '"' in text for cell in cells if cell}
                bare_quote = any('"' in cell and not inside for cell, inside in quoted.items())
                swallowed_rows = len(raw) > 1 < len(cells) and all(line.count("\t") == len(cells) - 1 for line in raw)
                if bare_quote or swallowed_rows:
                    return False
                needed = needed or any(re.search('["\t\r\n]', cell) for cell in cells)
                everywhere = everywhere and all(quoted.values())
                for_commas = for_commas and all(inside == ("," in cell) for cell, inside in quoted.items())
                if (judged := judged + 1) == QUOTED_ROWS_TO_JUDGE:
                    break
            elif everywhere and text.strip():
                everywhere = False
            raw.clear()
    except csv.Error:
        return False
    return judged > 0 and (needed or everywhere or for_commas)
