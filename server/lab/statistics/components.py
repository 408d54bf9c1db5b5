"""How much of the variance of G subsets x N shuffles is due to order: one-way ANOVA with random effects."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import stats

from .estimates import LEVEL, Estimate


class Components(NamedTuple):
    within_share: float
    """The ordering paper's figure: the sum of squares within subsets, over the total."""
    null_share: float
    """What that figure is expected to be if subsets make no difference at all."""
    order: Estimate
    subset: Estimate
    order_share: Estimate
    """`order` over the sum of the two variances."""
    subset_p: float


def components(scores: Sequence[Sequence[float]]) -> Components | None:
    """A row for each subset. None if no two orders of any subset differ."""
    table = np.array(scores, dtype=float)
    groups, shuffles = table.shape
    within = float(((table - table.mean(axis=1, keepdims=True)) ** 2).sum())
    between = float(shuffles * ((table.mean(axis=1) - table.mean()) ** 2).sum())
    if within < 1e-18:
        return None
    df_between, df_within = groups - 1, groups * (shuffles - 1)
    ms_between, ms_within = between / df_between, within / df_within
    ratio, tails = ms_between / ms_within, np.array([1 - LEVEL / 2, LEVEL / 2])
    f_limits = stats.f.ppf(tails, df_between, df_within)
    # The subsets' variance has no exact interval. This is that of Tukey 1951 and Williams 1962.
    subset = (ms_between - ms_within * f_limits) * df_between / stats.chi2.ppf(tails, df_between) / shuffles
    order_shares = [shuffles / (max(1.0, float(f)) + shuffles - 1) for f in (ratio, *(ratio / f_limits[::-1]))]
    return Components(
        within_share=within / (within + between),
        null_share=df_within / (table.size - 1),
        order=Estimate(ms_within, *map(float, within / stats.chi2.ppf(tails, df_within))),
        subset=Estimate(*(max(0.0, float(each)) for each in ((ms_between - ms_within) / shuffles, *subset))),
        order_share=Estimate(*order_shares),
        subset_p=float(stats.f.sf(ratio, df_between, df_within)),
    )
