"""The quote's forecast, against the delivered files that the runs of benchmarks.delivered ended with.

    python -m benchmarks.delivered.forecasts --work /tmp/delivered

It quotes each run as it stood before each round, and writes the table into budget.md. It trains nothing.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.delivered import snapshots
from benchmarks.delivered.documents import NAMES
from benchmarks.pages import NOT_RUN, Table, write_tables
from benchmarks.recording import record, recorded
from riffle.server.jobs.runner import InlineRunner
from riffle.server.loop.context import Loop
from riffle.server.reports.quote import quote
from riffle.server.store import projects
from riffle.server.workspace import Workspace

RESULTS = "delivered_forecast"


def quoted(snapshot: Path) -> dict[str, Any]:
    workspace = Workspace(snapshot, create=False)
    [project] = projects.every(workspace.db)
    made = quote(Loop(workspace, InlineRunner()), project)
    [final] = (each for each in made.budgets if each.is_the_budget)
    return {"expected_now": made.now.chrf, "forecast": final.chrf, "low": final.low, "high": final.high}


def measure(run: dict[str, Any], work: Path) -> None:
    for round in run["rounds"][:-1]:
        key = {"document": run["document"], "seed": run["seed"], "paid_words": round["paid_words"]}
        snapshot = snapshots.path(work / f"{run['document']}-{run['seed']}", round["paid_words"])
        if snapshot.exists() and not recorded(RESULTS, **key):
            record(RESULTS, key | {"true_now": round["chrf"], "true_final": run["chrf"]} | quoted(snapshot))


def _table() -> Table:
    yield "Document", "Quoted", "Quotes", "Forecast's error", "No change's error", "In the interval", "Present error"
    for name in NAMES:
        for when, is_first in (("before spending", True), ("between rounds", False)):
            rows = [row for row in recorded(RESULTS, document=name) if (row["paid_words"] == 0) == is_first]
            yield f"`{name}`", when, str(len(rows)), *_errors(rows)


def _errors(rows: list[dict[str, Any]]) -> Iterator[str]:
    def error(guess: str, truth: str) -> str:
        return f"{fmean(abs(row[guess] - row[truth]) for row in told):.1f}"

    if not (told := [row for row in rows if row["forecast"] is not None]):
        yield from ("cannot tell" if rows else NOT_RUN, "", "", "")
        return
    yield error("forecast", "true_final")
    yield error("true_now", "true_final")
    yield f"{sum(row['low'] <= row['true_final'] <= row['high'] for row in told)} of {len(told)}"
    yield error("expected_now", "true_now")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--work", type=Path, required=True, help="the folder that benchmarks.delivered worked in")
    work = parser.parse_args().work
    for run in recorded("delivered_riffle"):
        measure(run, work)
    write_tables("budget.md", {"forecast": _table()})


if __name__ == "__main__":
    main()
