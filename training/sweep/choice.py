"""Significance tests for a difference in dev scores. This does not import torch."""

from statistics import NormalDist
from typing import Literal

import numpy as np
from numpy.typing import NDArray

RISK = 0.05
"""The accepted chance that one of K shuffles, none better than the soup, is chosen over it by luck."""
CLEAR_ERRORS = 1.5
"""A schedule is clearly better or worse when its lead is this many standard errors."""
FEWEST_TO_CHOOSE_BY = 50
"""On fewer dev sentences, two good models differ by less than the noise, so a round keeps its guess and its soup."""

Verdict = Literal["better", "tied", "worse"]


def verdict_on(lead: float, resampled_leads: NDArray[np.float64]) -> Verdict:
    if abs(lead) <= CLEAR_ERRORS * float(resampled_leads.std()):
        return "tied"
    return "better" if lead > 0 else "worse"


def shuffle_beats_soup(lead: float, resampled_leads: NDArray[np.float64], shuffles: int) -> bool:
    """Whether the best of several shuffles leads the soup on dev by more than being the best of several explains.

    The highest of K noisy scores is inflated, and the soup's one score is not. So the lead must pass a one-sided
    paired-bootstrap test, with Bonferroni's correction for K.
    """
    return lead > NormalDist().inv_cdf(1 - RISK / shuffles) * float(resampled_leads.std())
