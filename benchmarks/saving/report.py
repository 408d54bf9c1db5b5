"""The tables and the plot of docs/saving.md."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure

from benchmarks.recording import recorded
from benchmarks.saving.baseline import best_schedule
from benchmarks.saving.design import ABLATED, LARGE_WORDS, SCHEDULES, WORDS
from benchmarks.saving.estimate import with_interval, words_needed
from benchmarks.saving.plain import read_part

PLOT = Path(__file__).parents[2] / "docs" / "images" / "saving.svg"
GREY, BLUE = "#444444", "#0072b2"


def publish(tracks: Path) -> None:
    print("| Track | Baseline at N | at 2N | at 4N | Riffle at N | Saving | With dev counted |\n" + "|---" * 7 + "|")
    for name in SCHEDULES:
        curve, scores = _baseline(tracks / name), _scores(_runs(name))
        dev_words = sum(len(source.split()) for source, _ in read_part(tracks / name, "dev"))
        needed = with_interval(curve, scores)
        savings = (_saving(needed, extra, max(curve)) for extra in (0, dev_words))
        _row(f"`{name}`", *(_spread(curve[WORDS * times]) for times in (1, 2, 4)), _spread(scores), *savings)

    curve = _baseline(tracks / ABLATED)
    print("\n| Picks | Plain fine-tune | Riffle's training |\n|---|---|---|")
    _row("random", _spread(curve[WORDS]), _spread(_scores(_runs(ABLATED, picks="random"))))
    _row("Riffle's", _spread(_scores(_runs(ABLATED, training="plain"))), _spread(_scores(_runs(ABLATED))))

    [large] = _scores(_runs(ABLATED, words=LARGE_WORDS))
    needed = words_needed(list(curve), np.array([mean(scores) for scores in curve.values()]), large)
    print(
        f"\nAt {LARGE_WORDS:,} words: {large}, against {curve[LARGE_WORDS]} and {curve[2 * LARGE_WORDS]} at twice that."
    )
    print(f"That is a saving of {needed / LARGE_WORDS:.1f}x.")
    _draw(tracks)


def _baseline(track: Path) -> dict[int, list[float]]:
    curve = defaultdict(list)
    for row in recorded("saving_baseline", track=track.name, schedule=best_schedule(track)):
        curve[row["words"]].append(row["test_chrf"])
    return dict(sorted(curve.items()))


def _runs(track: str, picks: str = "default", training: str = "default", words: int = WORDS) -> list[dict[str, Any]]:
    return recorded("saving_riffle", track=track, picks=picks, training=training, words=words)


def _scores(runs: list[dict[str, Any]]) -> list[float]:
    return [run["test_chrf"] for run in runs]


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |")


def _spread(scores: Sequence[float]) -> str:
    return f"{mean(scores):.1f}" + (f" ± {stdev(scores):.1f}" if len(scores) > 1 else "")


def _saving(needed: Sequence[float], extra_words: int, longest: int) -> str:
    def ratio(words: float) -> str:
        within = min(max(words, WORDS), longest)
        side = "over " if words > within else "under " if words < within else ""
        return f"{side}{(within + extra_words) / (WORDS + extra_words):.1f}"

    estimate, low, high = map(ratio, needed)
    return f"{estimate}x ({low} to {high})"


def _draw(tracks: Path) -> None:
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "riffle", "font.size": 10}):
        figure = Figure(figsize=(10, 3.4), layout="constrained")
        for axes, name in zip(figure.subplots(1, len(SCHEDULES)), SCHEDULES, strict=True):
            runs, curve = _runs(name), _baseline(tracks / name)
            own = {WORDS // 2: [run["rounds"][1]["test_chrf"] for run in runs], WORDS: _scores(runs)}
            for run in _runs(name, words=LARGE_WORDS):
                own |= {LARGE_WORDS // 2: [run["rounds"][1]["test_chrf"]], LARGE_WORDS: [run["test_chrf"]]}
            for points, label, colour in ((curve, "baseline", GREY), (own, "Riffle", BLUE)):
                axes.plot(list(points), [mean(scores) for scores in points.values()], color=colour, label=label)
                for words, scores in points.items():
                    axes.plot([words] * len(scores), scores, "o", color=colour, markersize=3.5, alpha=0.7)
            sizes = sorted({*curve, *own})
            axes.set(title=name, xscale="log")
            axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
            axes.minorticks_off()
            axes.grid(color="#e6e6e6")
            axes.spines[["top", "right"]].set_visible(False)
        figure.axes[0].legend(frameon=False)
        figure.supxlabel("paid words", fontsize=10)
        figure.supylabel("test chrF++", fontsize=10)
        figure.savefig(PLOT, metadata={"Date": None})
