"""The recorded scores, grouped as the table reads them."""

from collections import defaultdict

from benchmarks.recording import recorded

Curve = dict[int, list[float]]
"""Each seed's test chrF++, by paid words."""


def best_schedule(track: str) -> str:
    return max(recorded("saving_tuning", track=track), key=lambda row: row["dev_chrf"])["schedule"]


def baseline_curve(track: str) -> Curve:
    curve = defaultdict(list)
    for row in recorded("saving_baseline", track=track, schedule=best_schedule(track)):
        curve[row["words"]].append(row["test_chrf"])
    return dict(sorted(curve.items()))


def scores(track: str) -> list[float]:
    return [run["test_chrf"] for run in recorded("saving_riffle", track=track)]
