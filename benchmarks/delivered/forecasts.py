"""The quote's forecast, against the delivered files that the runs of benchmarks.delivered ended with.

    python -m benchmarks.delivered.forecasts CORPORA --work /tmp/delivered

It quotes each document before any spending, and each run between its rounds. Then it writes the table into budget.md.
It trains nothing.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.delivered import snapshots
from benchmarks.delivered.documents import MULTIPLES, NAMES, read_document
from benchmarks.pages import NOT_RUN, Table, write_tables
from benchmarks.recording import record, recorded
from benchmarks.spending import Spending
from riffle.server.actions.projects import change_settings
from riffle.server.jobs.runner import InlineRunner
from riffle.server.loop.context import Loop
from riffle.server.reports.quote import quote
from riffle.server.store import projects
from riffle.server.workspace import Workspace

RESULTS = "delivered_forecast"

Row = dict[str, Any]


def quoted(loop: Loop) -> Row:
    """For the rest of the project's own budget."""
    [project] = projects.every(loop.db)
    made = quote(loop, project)
    [final] = (each for each in made.budgets if each.is_the_budget)
    return {"now": made.now.chrf, "forecast": final.chrf, "low": final.low, "high": final.high}


def before_spending(corpora: Path, name: str) -> None:
    """With Riffle's picks, and with random ones at each of the baseline's budgets."""
    if recorded(RESULTS, document=name, paid_words=0):
        return
    document = read_document(corpora, name)
    with TemporaryDirectory() as folder:
        spending = Spending(Path(folder), document.pairs, document.language, {})
        for picks, multiple in [("default", 1), *(("random", each) for each in MULTIPLES)]:
            words = round(multiple * document.budget)
            changes = {"budget_words": words, "strategy": "random" if picks == "random" else ""}
            change_settings(spending.loop.db, spending.project, changes)
            key = {"document": name, "picks": picks, "words": words, "paid_words": 0}
            record(RESULTS, key | quoted(spending.loop))


def between_rounds(run: Row, work: Path) -> None:
    for paid in (round["paid_words"] for round in run["rounds"][1:-1]):
        key = {name: run[name] for name in ("document", "words", "seed")} | {"picks": "default", "paid_words": paid}
        snapshot = snapshots.path(work / f"{run['document']}-{run['seed']}", paid)
        if snapshot.exists() and not recorded(RESULTS, **key):
            record(RESULTS, key | quoted(Loop(Workspace(snapshot, create=False), InlineRunner())))


def _table() -> Table:
    yield "Document", "Quoted", "Forecasts", "Their error", "No change's error", "In the interval"
    cases = (
        ("before spending", "default", True),
        ("before spending, for random picks", "random", True),
        ("between rounds", "default", False),
    )
    for name in NAMES:
        for when, picks, is_first in cases:
            quotes = [
                row for row in recorded(RESULTS, document=name, picks=picks) if (not row["paid_words"]) == is_first
            ]
            yield f"`{name}`", when, *_errors(quotes)


def _errors(quotes: list[Row]) -> Iterator[str]:
    if quotes and all(row["forecast"] is None for row in quotes):
        yield from ("it cannot tell", "", "", "")
    elif pairs := [(row, run["chrf"]) for row in quotes if row["forecast"] is not None for run in _runs(row)]:
        yield str(len(pairs))
        yield from (f"{fmean(abs(row[guess] - true) for row, true in pairs):.1f}" for guess in ("forecast", "now"))
        yield str(sum(row["low"] <= true <= row["high"] for row, true in pairs))
    else:
        yield from (NOT_RUN, "", "", "")


def _runs(row: Row) -> list[Row]:
    """Those that a quote was for. One from before any spending is for every seed."""
    key = {name: row[name] for name in ("document", "words", "seed") if name in row}
    return recorded("delivered_baseline" if row["picks"] == "random" else "delivered_riffle", **key)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path, help="the folder that holds tracks/ and ntrex/")
    parser.add_argument("--work", type=Path, required=True, help="the folder that benchmarks.delivered worked in")
    arguments = parser.parse_args()
    for name in NAMES:
        before_spending(arguments.corpora, name)
    for run in recorded("delivered_riffle"):
        between_rounds(run, arguments.work)
    write_tables("budget.md", {"forecast": _table()})


if __name__ == "__main__":
    main()
