"""Means over seeds, and tests of whether they differ from zero."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

LEVEL = 0.05


class Estimate(NamedTuple):
    value: float
    low: float | None = None
    high: float | None = None


def mean_of(values: Sequence[float]) -> Estimate:
    """With Student's interval, which one value does not have."""
    mean = float(np.mean(values))
    if len(values) < 2:
        return Estimate(mean)
    margin = float(stats.t.ppf(1 - LEVEL / 2, len(values) - 1) * stats.sem(values))
    return Estimate(mean, mean - margin, mean + margin)


def paired_p(differences: Sequence[float]) -> float | None:
    """Student's test of their mean. None if there is no spread to judge it by, as when the seeds changed nothing."""
    if len(differences) < 2 or math.isclose(min(differences), max(differences), abs_tol=1e-9):
        return None
    return float(2 * stats.t.sf(abs(np.mean(differences)) / stats.sem(differences), len(differences) - 1))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Corrected for how many there are (Holm 1979), so that the chance of any false finding stays at the level."""
    ranked = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    corrected: list[float | None] = [None] * len(p_values)
    highest = 0.0
    for rank, (p, index) in enumerate(ranked):
        corrected[index] = highest = max(highest, min(1.0, p * (len(ranked) - rank)))
    return corrected


def is_clear(p: float | None) -> bool:
    return p is not None and p < LEVEL


def expected_best(scores: Sequence[float], chosen_by: Sequence[float], count: int) -> float:
    """The mean, over every choice of `count` runs, of the score of the one that is highest in `chosen_by`."""
    ranked = [scores[index] for index in np.argsort(chosen_by, kind="stable")]
    return sum(score * math.comb(below, count - 1) for below, score in enumerate(ranked)) / math.comb(
        len(ranked), count
    )
