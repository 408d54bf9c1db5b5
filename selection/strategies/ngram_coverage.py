"""Picks that bring the most of the pool's unseen phrases for each paid word. It needs no model."""

import numpy as np

from ..pool import Pool
from ..ranking import Ranking
from . import ngrams
from .coverage import Coverage, demand

LONGEST = 3


def ngram_coverage(pool: Pool) -> Ranking:
    """The largest sum, per word, over new 1- to 3-grams, of the number of segments that hold each."""
    wanted = demand(pool, ngrams.MOST_COUNTED)
    weights = ngrams.totals(wanted.texts, wanted.weights.tolist(), LONGEST)
    for text in pool.labeled:
        for ngram in ngrams.ngrams(text, LONGEST):
            weights.pop(ngram, None)
    covers = ngrams.holdings(pool.texts, weights, LONGEST)
    return Coverage(covers, np.array(list(weights.values())), np.zeros(len(weights)), costs=pool.words)
