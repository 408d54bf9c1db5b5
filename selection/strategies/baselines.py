"""Strategies that look at nothing but length, or at nothing at all."""

from ..pool import Pool
from ..ranking import Ranking


def random(pool: Pool) -> Ranking:
    return Ranking(pool.rng("random").permutation(len(pool)), reported=False)


def longest(pool: Pool) -> Ranking:
    return Ranking(pool.words)


def shortest(pool: Pool) -> Ranking:
    return Ranking(pool.words, lowest_first=True)
