"""A logistic regression on fractions, whose coefficients are pulled toward those of a prior."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

DEFAULT_FILE = Path(__file__).with_name("default.json")

Array = NDArray[np.float64]

# How far a project is expected to lie from the default, in log odds: in its level, and for a standard deviation of a
# feature. Then how far a checkpoint's level lies from its project's, and an edited draft's from a fresh translation's.
LEVEL_SPREAD, SLOPE_SPREAD, CHECKPOINT_SPREAD, SHOWN_SPREAD = 0.5, 0.07, 0.5, 0.3
DISPERSION = 0.17
"""The variance of a score around its expected value m, over m (1 - m)."""
EARLIER_WEIGHT = 0.3
"""Of an example from another checkpoint."""


class Example(NamedTuple):
    features: Mapping[str, float]
    score: float
    """Sentence chrF++ over 100."""
    other_checkpoint: int | None = None
    was_shown: bool = False


@dataclass(frozen=True)
class Regression:
    names: list[str]
    means: list[float]
    deviations: list[float]
    coefficients: list[float]
    """The intercept, then one for each standardised feature."""

    def predict(self, rows: Sequence[Mapping[str, float]]) -> list[float]:
        return _logistic(self.design(rows) @ self.coefficients).tolist()

    def design(self, rows: Sequence[Mapping[str, float]]) -> Array:
        """A feature that a stored row lacks counts as average."""
        values = [[row.get(name, mean) for name, mean in zip(self.names, self.means, strict=True)] for row in rows]
        standardised = (np.reshape(values, (len(rows), len(self.names))) - self.means) / self.deviations
        return np.column_stack([np.ones(len(rows)), standardised])

    def updated(self, examples: Sequence[Example]) -> "Regression":
        """Another checkpoint's examples get a level of their own, and so do translations that began as a draft."""
        if not examples:
            return self
        others = sorted({each.other_checkpoint for each in examples if each.other_checkpoint is not None})
        levels = [[each.was_shown, *(each.other_checkpoint == other for other in (None, *others))] for each in examples]
        design = np.column_stack([self.design([each.features for each in examples]), levels])
        spreads = [
            LEVEL_SPREAD,
            *[SLOPE_SPREAD] * len(self.names),
            SHOWN_SPREAD,
            *[CHECKPOINT_SPREAD] * (len(others) + 1),
        ]
        weights = np.array([1 if each.other_checkpoint is None else EARLIER_WEIGHT for each in examples])
        prior = np.concatenate([self.coefficients, np.zeros(len(others) + 2)])
        fitted = fit(design, np.array([each.score for each in examples]), weights, prior, np.array(spreads))
        intercept, *slopes, _, own_level = fitted[: len(self.coefficients) + 2].tolist()
        return Regression(self.names, self.means, self.deviations, [intercept + own_level, *slopes])


@cache
def default() -> Regression:
    """benchmarks/confidence_default.py writes it."""
    return Regression(**json.loads(DEFAULT_FILE.read_text("utf-8")))


def fit(design: Array, scores: Array, weights: Array, prior: Array, spreads: Array) -> Array:
    """The most probable coefficients under a Gaussian prior, by Newton's method with short steps."""
    coefficients, precision = prior, DISPERSION / spreads**2
    for _ in range(100):
        expected = _logistic(design @ coefficients)
        gradient = design.T @ (weights * (scores - expected)) - precision * (coefficients - prior)
        step = np.linalg.solve(
            (design.T * (weights * expected * (1 - expected))) @ design + np.diag(precision), gradient
        )
        largest = np.abs(design @ step).max()
        coefficients = coefficients + step / max(1, largest)
        if largest < 1e-6:
            break
    return coefficients


def _logistic(log_odds: Array) -> Array:
    return (1 + np.tanh(log_odds / 2)) / 2
