"""Strategies that read the model's doubt from one greedy decode (Zhao et al. 2020)."""

from ..pool import Pool
from ..ranking import Ranking


def token_probability(pool: Pool) -> Ranking:
    """Lowest mean probability of the chosen token."""
    return Ranking(pool.signals.statistic("mean_p1", pool.texts), lowest_first=True)


def margin(pool: Pool) -> Ranking:
    """Lowest mean gap between the two likeliest tokens."""
    return Ranking(pool.signals.statistic("mean_margin", pool.texts), lowest_first=True)


def token_entropy(pool: Pool) -> Ranking:
    """Highest mean entropy of the next token."""
    return Ranking(pool.signals.statistic("mean_entropy", pool.texts))


def total_entropy(pool: Pool) -> Ranking:
    """Highest sum of the next token's entropy."""
    return Ranking(pool.signals.statistic("total_entropy", pool.texts))
