"""What an experiment found, as one self-contained page, with its plots as SVG and its tables as CSV."""

from dataclasses import dataclass, field, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import Template

from ....integration.formats import write_table
from ....integration.formats.files import replacing
from ..notebook import Notebook
from ..rows import Row
from .tables import Table

PAGE_FILE = "report.html"


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    svg: str


@dataclass(frozen=True)
class Report:
    title: str
    findings: list[str]
    """The result in plain sentences."""
    parts: list[Table | Plot]
    rows: list[Row] = field(default_factory=list)
    """Those of results.jsonl."""
    page: Path | None = None

    def table(self, name: str) -> list[Row]:
        """The rows of the table that is saved as NAME.csv."""
        return {part.name: part.flat() for part in self.parts if isinstance(part, Table)}[name]


def publish(report: Report, notebook: Notebook) -> Report:
    for part in report.parts:
        if isinstance(part, Plot):
            _write(notebook.out / f"{part.name}.svg", part.svg)
        elif rows := part.flat():
            write_table(notebook.out / f"{part.name}.csv", list(rows[0]), (list(row.values()) for row in rows))
    template: Any = Template((files(__package__ or "") / "page.html").read_text("utf-8"), autoescape=True)
    minutes = sum(row["seconds"] for row in notebook.times) / 60
    _write(notebook.out / PAGE_FILE, template.render(report=report, design=notebook.design(), minutes=minutes))
    return replace(report, rows=notebook.rows, page=notebook.out / PAGE_FILE)


def _write(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_text(text, encoding="utf-8")
