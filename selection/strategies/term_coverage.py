"""Picks that teach the pool's commonest words and word pairs, each a few times. It needs no model.

This is feature decay (Biçici and Yuret 2011), counted per paid word.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..pool import Pool
from ..ranking import GreedyRanking, Ranking
from . import ngrams
from .coverage import demand

LONGEST = 2
PAIR_WORTH = 0.15
"""For each character, beside a word's 1. Length favours the words that carry the meaning."""
DECAY = 0.4
"""What a term is still worth after each translation of it: a model does not learn a term from one example."""


def term_coverage(pool: Pool) -> Ranking:
    """The largest sum, per word, over words and word pairs, of length times other segments that hold it, decayed."""
    wanted = demand(pool, ngrams.MOST_COUNTED)
    # The segment that is paid for needs no model, so only a term's other segments count.
    in_pool = ngrams.totals(wanted.texts[: len(wanted.positions)], [1.0] * len(wanted.positions), LONGEST)
    counts = ngrams.totals(wanted.texts, wanted.weights.tolist(), LONGEST)
    others = {term: rest for term, count in counts.items() if (rest := count - (term in in_pool)) > 0}
    worth = np.array([count * len(term) * (PAIR_WORTH if " " in term else 1) for term, count in others.items()])
    seen = ngrams.holdings(pool.labeled, others, LONGEST).sum(axis=0)
    return Decaying(ngrams.holdings(pool.texts, others, LONGEST), worth * DECAY**seen, np.maximum(pool.words, 1))


class Decaying(GreedyRanking):
    def __init__(self, holds: csr_array, worth: NDArray[np.float64], costs: NDArray[np.intp]) -> None:
        self._holds, self._worth, self._costs = holds, worth, costs
        super().__init__(holds @ worth / costs)

    def rescore(self, positions: NDArray[np.intp], floor: float) -> NDArray[np.float64]:
        return self._holds[positions] @ self._worth / self._costs[positions]

    def take(self, position: int) -> None:
        self._worth[self._holds.indices[slice(*self._holds.indptr[position : position + 2])]] *= DECAY
