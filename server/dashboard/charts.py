"""Where a chart's marks go, as percentages of its plot, so that it fits any width and its text keeps its size."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..reports.curve import Curve, CurvePoint
from ..reports.rounds import Training

MOST_STEPS = 5
MOST_LABELS = 8
LABEL_WIDTH = 16
"""The percent of a phone's plot that a score's label takes."""


@dataclass(frozen=True)
class Axis:
    start: float
    end: float
    ticks: Sequence[float]

    def at(self, value: float) -> float:
        return round(100 * (value - self.start) / (self.end - self.start), 2)


@dataclass(frozen=True)
class Plot:
    x: Axis
    y: Axis

    def point(self, x: float, y: float) -> str:
        return f"{self.x.at(x)},{self.y.at(y)}"

    def are_close(self, x: float, other: float) -> bool:
        """Whether labels above the two would touch on a phone."""
        return abs(self.x.at(x) - self.x.at(other)) < LABEL_WIDTH

    def line(self, points: Iterable[CurvePoint], score: str) -> str:
        """The `points` of an SVG polyline through one of the scores."""
        return " ".join(self.point(point.words, getattr(point, score)) for point in points)

    def band(self, points: Sequence[CurvePoint], low: str, high: str) -> str:
        """The `points` of a polygon between two of the scores."""
        return f"{self.line(points, low)} {self.line(reversed(points), high)}"


def curve_plot(curve: Curve) -> Plot:
    words = [point.words for point in curve.points]
    scores = [score for point in curve.points for score in (point.dev_low, point.dev_high, point.test_chrf)]
    if curve.base:
        scores.append(curve.base.chrf)
    if curve.forecast:
        words.append(curve.forecast.words)
        scores += [curve.forecast.low, curve.forecast.high]
    most = max(words) or 1000
    step = max(1, _step(most))
    return Plot(Axis(0, most, [step * index for index in range(int(most / step) + 1)]), _score_axis(scores))


def candidates_plot(trainings: Sequence[Training]) -> Plot:
    """Training number `i` stands at x = i."""
    scores = [candidate.dev_chrf for training in trainings for candidate in training.candidates]
    scores += [training.old_champion_chrf for training in trainings]
    ticks = range(0, len(trainings), math.ceil(len(trainings) / MOST_LABELS))
    return Plot(Axis(-0.5, len(trainings) - 0.5, ticks), _score_axis(scores))


def _score_axis(scores: Iterable[float | None]) -> Axis:
    """It runs from the top down, as SVG does."""
    known = [score for score in scores if score is not None]
    low, high = max(0, min(known) - 0.1), min(100, max(known) + 0.1)
    step = _step(high - low)
    ticks = [round(step * index, 6) for index in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return Axis(ticks[-1], ticks[0], ticks)


def _step(span: float) -> float:
    power = 10 ** math.floor(math.log10(span / MOST_STEPS))
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor * MOST_STEPS >= span)
