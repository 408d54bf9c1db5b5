"""The forecast's error and interval coverage on simulated runs, against forecasting no change.

    python -m benchmarks.forecast RUN/results.jsonl... [--score test_chrf]

Each curve (a file's rows for one strategy and seed) is cut after every round, and each later round is forecast from
the rounds before the cut. Forecasts from one curve are not independent, so the errors' spread is given over curves.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path
from statistics import fmean, stdev
from typing import NamedTuple

from riffle.server.loop.forecast import LEVEL, MIN_POINTS, Point, forecast

RESULTS = Path(__file__).parent / "results" / "forecast.json"


class Trial(NamedTuple):
    curve: int
    rounds_ahead: int
    error: float
    no_change_error: float
    covered: bool
    width: float


def read_curves(paths: Iterable[Path], score: str) -> list[list[Point]]:
    curves: dict[tuple[Path, str, int], dict[int, Point]] = defaultdict(dict)
    for path in paths:
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.strip() and (row := json.loads(line)).get(score) is not None:
                curves[path, row.get("arm", row["strategy"]), row["seed"]][row["round"]] = Point(
                    row["words"], row[score]
                )
    return [[curve[number] for number in sorted(curve)] for curve in curves.values()]


def backtest(curves: list[list[Point]], may_fall: bool = True) -> Iterator[Trial]:
    for index, curve in enumerate(curves):
        for cut in range(MIN_POINTS, len(curve)):
            last = curve[cut - 1]
            for ahead, actual in enumerate(curve[cut:], 1):
                if actual.words > last.words and (made := forecast(curve[:cut], actual.words - last.words, may_fall)):
                    covered = made.low <= actual.chrf <= made.high
                    errors = made.chrf - actual.chrf, last.chrf - actual.chrf
                    yield Trial(index, ahead, *errors, covered, made.high - made.low)


def summarise(trials: list[Trial]) -> dict[str, float | None]:
    savings: dict[int, list[float]] = defaultdict(list)
    for trial in trials:
        savings[trial.curve].append(abs(trial.no_change_error) - abs(trial.error))
    by_curve = [fmean(saved) for saved in savings.values()]
    return {
        "curves": len(by_curve),
        "forecasts": len(trials),
        "mean_absolute_error": round(fmean(abs(trial.error) for trial in trials), 3),
        "no_change_mean_absolute_error": round(fmean(abs(trial.no_change_error) for trial in trials), 3),
        "error_saved_per_curve": round(fmean(by_curve), 3),
        "error_saved_stdev": round(stdev(by_curve), 3) if len(by_curve) > 1 else None,
        "bias": round(fmean(trial.error for trial in trials), 3),
        "coverage": round(fmean(trial.covered for trial in trials), 3),
        "nominal_coverage": LEVEL,
        "mean_width": round(fmean(trial.width for trial in trials), 3),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="+", help="results.jsonl files of `riffle simulate`")
    parser.add_argument("--score", choices=("dev_chrf", "test_chrf"), default="dev_chrf")
    parser.add_argument("--out", type=Path, default=RESULTS)
    arguments = parser.parse_args()
    trials = list(backtest(read_curves(arguments.results, arguments.score), arguments.score == "test_chrf"))
    if not trials:
        parser.error(f"No curve is long enough to forecast and check. Simulate with --rounds {MIN_POINTS} or more.")
    report = {"all": summarise(trials)}
    for ahead in sorted({trial.rounds_ahead for trial in trials}):
        report[f"{ahead} ahead"] = summarise([trial for trial in trials if trial.rounds_ahead == ahead])
    for name, row in report.items():
        print(name, json.dumps(row))
    results = json.loads(arguments.out.read_text()) if arguments.out.exists() else {}
    arguments.out.write_text(json.dumps(results | {arguments.score: report}, indent=1) + "\n")


if __name__ == "__main__":
    main()
