"""The recorded scores, grouped as the tables and the plot read them."""

from collections import defaultdict
from typing import Any

from benchmarks.recording import recorded
from benchmarks.saving.design import WORDS

Curve = dict[int, list[float]]
"""Each seed's test chrF++, by paid words."""


def best_schedule(track: str) -> str:
    return max(recorded("saving_tuning", track=track), key=lambda row: row["dev_chrf"])["schedule"]


def baseline_curve(track: str) -> Curve:
    curve = defaultdict(list)
    for row in recorded("saving_baseline", track=track, schedule=best_schedule(track)):
        curve[row["words"]].append(row["test_chrf"])
    return dict(sorted(curve.items()))


def runs(track: str, picks: str = "default", training: str = "default", words: int = WORDS) -> list[dict[str, Any]]:
    return recorded("saving_riffle", track=track, picks=picks, training=training, words=words)


def scores(track: str, picks: str = "default", training: str = "default", words: int = WORDS) -> list[float]:
    return [run["test_chrf"] for run in runs(track, picks, training, words)]
