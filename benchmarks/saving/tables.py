"""The table of the model's scores in saving.md."""

from benchmarks.pages import Table, spread, write_tables
from benchmarks.saving.design import SCHEDULES, SEEDS, WORDS
from benchmarks.saving.estimate import saving
from benchmarks.saving.rows import baseline_curve, scores

SIZES = (WORDS, 2 * WORDS, 4 * WORDS)


def write() -> None:
    write_tables("saving.md", {"model": _scores()})


def _scores() -> Table:
    yield "Text", f"Riffle, {WORDS:,} words", *(f"Baseline, {words:,}" for words in SIZES), "Saving"
    for track in SCHEDULES:
        curve, own = baseline_curve(track), scores(track)
        baseline = (spread(curve.get(words, []), len(SEEDS)) for words in SIZES)
        yield f"`{track}`", spread(own, len(SEEDS)), *baseline, saving(curve, own, WORDS)
