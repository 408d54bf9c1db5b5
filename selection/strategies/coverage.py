"""What the strategies that cover the pool have in common."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..pool import Pool
from ..ranking import GreedyRanking
from ..words import count_words

_ROWS = 1024


@dataclass(frozen=True)
class Demand:
    """The text that picks should stand for: segments of the pool, then those of any aim."""

    positions: NDArray[np.intp]
    aim: list[str]
    texts: list[str]
    words: NDArray[np.intp]
    weights: NDArray[np.float64]
    """1 for a segment of the pool. The aim's words together weigh as much as the pool's."""


def demand(pool: Pool, most: int) -> Demand:
    """All of the pool and the aim, or a seeded sample of `most` of each, which keeps the work linear in the pool."""
    rng = pool.rng("demand")
    positions = np.sort(rng.permutation(len(pool))[:most])
    aim = [pool.aim[int(i)] for i in np.sort(rng.permutation(len(pool.aim))[:most])]
    words = pool.words[positions]
    aim_words = np.array([count_words(text) for text in aim], dtype=np.intp)
    weights = np.concatenate([np.ones(len(words)), np.full(len(aim), words.sum() / max(aim_words.sum(), 1))])
    return Demand(
        positions, aim, [pool.texts[int(i)] for i in positions] + aim, np.concatenate([words, aim_words]), weights
    )


class Coverage(GreedyRanking):
    """Scores a segment by how much it adds to the sum, over items, of weight times the best cover so far.

    `covers[segment, item]` is how well a segment covers an item, and `covered` is how well each is covered already.
    """

    def __init__(
        self,
        covers: csr_array,
        weights: NDArray[np.floating],
        covered: NDArray[np.floating],
        costs: NDArray[np.intp] | None = None,
    ) -> None:
        self._covers = covers
        self._weights = weights
        self._covered = covered.astype(np.float64)
        segments = len(covers.indptr) - 1
        self._costs = np.ones(segments) if costs is None else np.maximum(costs, 1)
        super().__init__(self.rescore(np.arange(segments), 0.0))

    def rescore(self, positions: NDArray[np.intp], floor: float) -> NDArray[np.float64]:
        gains = [self._gains(positions[start : start + _ROWS]) for start in range(0, len(positions), _ROWS)]
        return np.concatenate(gains) / self._costs[positions]

    def take(self, position: int) -> None:
        row = slice(*self._covers.indptr[position : position + 2])
        items = self._covers.indices[row]
        self._covered[items] = np.maximum(self._covered[items], self._covers.data[row])

    def _gains(self, positions: NDArray[np.intp]) -> NDArray[np.float64]:
        rows = self._covers[positions]
        rows.data = np.maximum(rows.data - self._covered[rows.indices], 0)
        return rows @ self._weights
