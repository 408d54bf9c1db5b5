"""Learning curves, read as straight lines between their rounds."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np


class Curve(NamedTuple):
    costs: Sequence[float]
    scores: Sequence[float]

    def at(self, cost: float) -> float:
        return float(np.interp(cost, self.costs, self.scores))

    def area(self, up_to: float) -> float:
        """Divided by its width, so it is the mean score on the way from no cost to `up_to`."""
        costs = [*(cost for cost in self.costs if cost < up_to), up_to]
        return float(np.trapezoid([self.at(cost) for cost in costs], costs) / up_to) if up_to else self.scores[0]

    def cost_of(self, score: float) -> float | None:
        """Where it first reaches the score."""
        if self.scores[0] >= score:
            return self.costs[0]
        for (start, before), (end, after) in pairwise(zip(self.costs, self.scores, strict=True)):
            if after >= score:
                return start + (end - start) * (score - before) / (after - before)
        return None


def shared_reach(curves: Sequence[Curve]) -> float:
    """The highest cost that every curve gets to, so that none is extended."""
    return min(curve.costs[-1] for curve in curves)
