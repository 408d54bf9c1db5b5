"""Writing a benchmark's tables into the page of the manual that reports them."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import mean, stdev

DOCS = Path(__file__).parents[1] / "docs"
NOT_RUN = "not run"

Table = Iterable[Sequence[str]]
"""A header, and then rows."""


def write_tables(page_name: str, tables: Mapping[str, Table]) -> None:
    """Each table replaces the one that follows the comment with its name."""
    [path] = DOCS.rglob(page_name)
    page = path.read_text(encoding="utf-8")
    for name, table in tables.items():
        header, *rows = (f"| {' | '.join(cells)} |\n" for cells in table)
        text = "".join([header, "|---" * (header.count("|") - 1) + "|\n", *rows])
        print(text)
        page = re.sub(rf"(<!-- {name} -->\n+)(\|.*\n)+", rf"\g<1>{text}", page)
    path.write_text(page, encoding="utf-8")


def spread(values: Sequence[float], seeds: int) -> str:
    """The mean and standard deviation. If there are fewer values than seeds, their number follows in brackets."""
    if not values:
        return NOT_RUN
    deviation = f" ± {stdev(values):.1f}" if len(values) > 1 else ""
    return f"{mean(values):.1f}{deviation}" + (f" ({len(values)})" if len(values) < seeds else "")
