"""Ranks segments by the error that they remove from the documents. `documents.py` has its weights."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..documents import Needs
from ..ranking import GreedyRanking
from . import ngrams

LONGEST = 2


class DocumentValue(GreedyRanking):
    """Each segment's error is shared out among its words and word pairs, mostly to those that are least translated.

    A pick removes its own error, and a part of what its terms cause in every other segment.
    """

    def __init__(
        self, texts: Sequence[str], words: NDArray[np.intp], labeled: Sequence[str], needs: Needs, at: NDArray[np.intp]
    ) -> None:
        """`at` has the position in `needs` of each text."""
        weights, errors = needs.weights, np.asarray(needs.errors, dtype=np.float64)[at]
        terms = ngrams.totals(texts, [1.0] * len(texts), LONGEST)
        sizes = np.array([len(term) * (weights.pair_worth if " " in term else 1) for term in terms])
        unknown = sizes * weights.decay ** ngrams.holdings(labeled, terms, LONGEST).sum(axis=0)
        self._holds = ngrams.holdings(texts, terms, LONGEST)
        teachable = self._holds @ unknown
        # Term t causes blame[s] * unknown[t] of segment s's error.
        self._blame = errors / np.maximum(teachable + weights.unteachable * (self._holds @ sizes), 1e-9)
        self._unteachable = np.maximum(errors - self._blame * teachable, 0)
        self._unknown, self._blame_by_term = unknown, self._holds.T @ self._blame
        self._teaching = weights.teaching(needs.spent) * (1 - weights.decay) * words / (words + weights.short_words)
        self._costs, self._decay = np.maximum(np.asarray(needs.costs, dtype=np.float64)[at], 1e-9), weights.decay
        self._caused = self._unknown * self._blame_by_term
        super().__init__(self.rescore(np.arange(len(texts)), 0.0))

    def rescore(self, positions: NDArray[np.intp], floor: float) -> NDArray[np.float64]:
        holds = self._holds[positions]
        own = self._blame[positions] * (holds @ self._unknown)
        in_the_rest = np.maximum(holds @ self._caused - own, 0)
        return (self._unteachable[positions] + own + self._teaching[positions] * in_the_rest) / self._costs[positions]

    def take(self, position: int) -> None:
        terms = self._holds.indices[slice(*self._holds.indptr[position : position + 2])]
        self._unknown[terms] *= self._decay
        self._blame_by_term[terms] -= self._blame[position]
        self._caused[terms] = self._unknown[terms] * self._blame_by_term[terms]
