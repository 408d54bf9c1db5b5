"""The table of the delivered files' scores in saving.md."""

from collections import defaultdict

from benchmarks.delivered.documents import MULTIPLES, NAMES, SEEDS
from benchmarks.pages import NOT_RUN, Table, spread, write_tables
from benchmarks.recording import recorded
from benchmarks.saving.estimate import saving


def write() -> None:
    write_tables("saving.md", {"delivered": _scores()})


def _scores() -> Table:
    yield "Document", "Riffle", *(f"Baseline, {multiple:g}x the words" for multiple in MULTIPLES), "Saving"
    for name in NAMES:
        runs, curve = recorded("delivered_riffle", document=name), defaultdict(list)
        for row in recorded("delivered_baseline", document=name):
            curve[row["words"]].append(row["chrf"])
        own = [run["chrf"] for run in runs]
        baseline = (
            spread([row["chrf"] for row in recorded("delivered_baseline", document=name, multiple=each)], len(SEEDS))
            for each in MULTIPLES
        )
        yield f"`{name}`", spread(own, len(SEEDS)), *baseline, saving(curve, own, runs[0]["words"]) if runs else NOT_RUN
