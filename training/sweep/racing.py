"""Stopping a shuffle that is clearly behind the earlier ones."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Losses = NDArray[np.float64]
"""The loss of each dev sentence."""

CHECK_AT = 0.4
"""The share of a run after which its dev loss is compared."""
MARGIN = 0.08
"""A smaller excess of loss says little about the final score, and such a shuffle still adds to the soup."""
STANDARD_ERRORS = 3


def clearly_behind(losses: Losses, earlier_losses: Sequence[Losses]) -> str | None:
    """Why a run should stop, given the losses that finished runs had at the same step, or None."""
    if not earlier_losses or len(losses) < 2:
        return None
    typical = sorted(earlier_losses, key=np.sum)[len(earlier_losses) // 2]
    excess = losses - typical
    error = excess.std(ddof=1) / len(excess) ** 0.5
    if excess.mean() <= max(MARGIN * typical.mean(), STANDARD_ERRORS * error):
        return None
    return f"its dev loss was {excess.sum() / typical.sum():.0%} above the median shuffle's at the same step"
