"""A project with Riffle's defaults that spends a budget, with a corpus's references for translators."""

import csv
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from benchmarks.saving.plain import MODEL, Pair
from riffle.integration.formats import Unit, write_units
from riffle.integration.oracle import Oracle
from riffle.server.actions import documents, exports, imports
from riffle.server.actions.projects import check_new, store_new
from riffle.server.jobs.runner import InlineRunner
from riffle.server.loop.advance import advance
from riffle.server.loop.channels.oracle import OracleChannel
from riffle.server.loop.context import Loop
from riffle.server.store import pay, projects, rounds
from riffle.server.text import normalize
from riffle.server.workspace import Workspace

SOURCE_FILE = "document.csv"


@dataclass(frozen=True)
class RoundCost:
    paid_words: int
    """So far, whatever they were bought for."""
    seconds: int
    cpu_seconds: int


class Spending:
    def __init__(self, folder: Path, pairs: Sequence[Pair], language: str, settings: Mapping[str, Any]) -> None:
        """The project is given the sources alone. It picks no reserve, as the oracle keeps nobody waiting."""
        self.folder, workspace = folder, Workspace(folder / "workspace")
        checked = check_new("bench", "en", language, MODEL, {"reserve_share": 0, **settings})
        self.project = store_new(workspace.db, checked)
        write_units(folder / SOURCE_FILE, (Unit(source, None) for source, _ in pairs), "en", language)
        imports.add(workspace, self.project, folder / SOURCE_FILE)
        projects.update(workspace.db, self.project.id, state="running")
        oracle = Oracle({normalize(source): target for source, target in pairs})
        self.loop = Loop(workspace, InlineRunner(), OracleChannel(workspace, oracle))

    def rounds(self) -> Iterator[RoundCost]:
        """Run the project to its end. What the caller does between rounds is not timed."""
        db, done, started = self.loop.db, None, (time.monotonic(), time.process_time())
        while advance(self.loop, self.project):
            if (finished := rounds.last_finished(db, self.project.id)) and finished.id != done:
                done, paid = finished.id, pay.totals(db, self.project.id).paid_words
                yield RoundCost(paid, round(time.monotonic() - started[0]), round(time.process_time() - started[1]))
                started = time.monotonic(), time.process_time()
        if (project := self.loop.fresh(self.project)).state != "finished":
            raise RuntimeError(f"The project did not finish. {project.reason}")

    def delivered(self) -> list[str]:
        """The lines of the file that `riffle deliver` writes now."""
        out = self.folder / "delivered" / SOURCE_FILE
        out.parent.mkdir(exist_ok=True)
        documents.deliver_one(self.loop, self.loop.fresh(self.project), SOURCE_FILE, out)
        with out.open(encoding="utf-8-sig", newline="") as file:
            return [row["target"] for row in csv.DictReader(file)]

    def exported_model(self) -> Path:
        exports.export_model(self.loop, self.loop.fresh(self.project), self.folder / "model")
        return self.folder / "model"
