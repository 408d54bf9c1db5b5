"""Whether features of runs go with their scores."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy import linalg, stats

from .estimates import LEVEL, Estimate

PERMUTATIONS = 9999


class Fit(NamedTuple):
    r_squared: float
    adjusted: float
    chance: float
    """The expected R squared of as many features that mean nothing."""
    chance_high: float
    """The 95th percentile of R squared when the scores are permuted."""
    p: float


def spearman(feature: Sequence[float], scores: Sequence[float]) -> tuple[Estimate, float] | None:
    """The correlation, with the interval of Bonett and Wright 2000, and its p. None if there is too little to rank."""
    if len(scores) < 4 or not np.ptp(feature) or not np.ptp(scores):
        return None
    result: Any = stats.spearmanr(feature, scores)
    rho = float(result.statistic)
    centre = math.atanh(np.clip(rho, -0.999999, 0.999999))
    margin = float(stats.norm.ppf(1 - LEVEL / 2)) * math.sqrt((1 + rho**2 / 2) / (len(scores) - 3))
    # scipy's approximation gives a perfect ranking a p of 0, however few runs it has.
    p = max(float(result.pvalue), 2 / math.factorial(min(len(scores), 20)))
    return Estimate(rho, math.tanh(centre - margin), math.tanh(centre + margin)), p


def least_squares(features: Sequence[Sequence[float]], scores: Sequence[float]) -> Fit | None:
    """`features` has a row for each run. None unless there are more runs than it takes to fit any scores exactly."""
    table, target = np.array(features, dtype=float), np.array(scores, dtype=float)
    table = table[:, np.ptp(table, axis=0) > 0]
    if not table.size or not np.ptp(target):
        return None
    basis, target = linalg.orth(stats.zscore(table), rcond=1e-9), target - target.mean()
    runs, rank = basis.shape
    if runs <= rank + 1:
        return None
    targets = np.vstack([target, np.random.default_rng(0).permuted(np.tile(target, (PERMUTATIONS, 1)), axis=1)])
    explained = ((targets @ basis) ** 2).sum(axis=1) / (target @ target)
    return Fit(
        r_squared=float(explained[0]),
        adjusted=float(1 - (1 - explained[0]) * (runs - 1) / (runs - rank - 1)),
        chance=rank / (runs - 1),
        chance_high=float(np.quantile(explained[1:], 1 - LEVEL)),
        p=float((explained >= explained[0] - 1e-12).mean()),
    )


def slope(values: Sequence[float]) -> float:
    """Of the values against their positions, by least squares."""
    return float(np.polyfit(np.arange(len(values)), values, 1)[0]) if np.ptp(values) else 0.0
