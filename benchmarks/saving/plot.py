"""The curves of docs/saving.md."""

from collections import defaultdict
from pathlib import Path
from statistics import mean

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from benchmarks.saving.design import LARGE_WORDS, SCHEDULES, WORDS
from benchmarks.saving.rows import Curve, baseline_curve, runs

PLOT = Path(__file__).parents[2] / "docs" / "images" / "saving.svg"
GREY, BLUE = "#444444", "#0072b2"


def draw(path: Path = PLOT) -> None:
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "riffle", "font.size": 10}):
        figure = Figure(figsize=(10, 3.4), layout="constrained")
        for axes, track in zip(figure.subplots(1, len(SCHEDULES)), SCHEDULES, strict=True):
            _draw_track(axes, track)
        figure.axes[0].legend(frameon=False)
        figure.supxlabel("paid words", fontsize=10)
        figure.supylabel("test chrF++", fontsize=10)
        figure.savefig(path, metadata={"Date": None})


def _draw_track(axes: Axes, track: str) -> None:
    baseline, own = baseline_curve(track), _own_curve(track)
    for curve, label, colour in (baseline, "baseline", GREY), (own, "Riffle", BLUE):
        axes.plot(list(curve), [mean(scores) for scores in curve.values()], color=colour, label=label)
        for words, scores in curve.items():
            axes.plot([words] * len(scores), scores, "o", color=colour, markersize=3.5, alpha=0.7)
    sizes = sorted({WORDS, *baseline, *own})
    axes.set(title=track, xscale="log")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.minorticks_off()
    axes.grid(color="#e6e6e6")
    axes.spines[["top", "right"]].set_visible(False)


def _own_curve(track: str) -> Curve:
    """Each run gives two points: after its first round, and its exported model."""
    curve = defaultdict(list)
    for words in WORDS, LARGE_WORDS:
        for run in runs(track, words=words):
            curve[words // 2].append(run["rounds"][1]["test_chrf"])
            curve[words].append(run["test_chrf"])
    return dict(curve)
