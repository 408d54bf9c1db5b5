"""Greedy k-centre (Sener and Savarese 2018).

A segment's distance to any few centres is an upper bound on its distance to the nearest. So most segments are ruled
out by the first centres that they meet, and only the contenders for a pick are compared with them all.
"""

from math import isqrt
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..pool import Pool
from ..ranking import GreedyRanking, Ranking
from ..vectors import Vectors, chunks, load_faiss, mean_vector, require_finite, squared_norms

_FIRST_CENTRES = 32
_MOST_CENTRES = 2048
_ROWS = 2048
_ROUNDING = 1e-4
"""Above float32's error in |x|² - 2 x·c + |c|², as a share of |x|² + |c|²."""
_PROBED_CELLS = 4
_FEWEST_IN_CELL = 39
"""FAISS warns if it has fewer points than this to train each cell on."""


def core_set(pool: Pool) -> Ranking:
    """Farthest, in squared L2 distance, from the nearest of the labelled segments and the earlier picks.

    With none of either, the segment nearest the pool's mean goes first, and its score is minus that distance.
    """
    vectors = pool.signals.embeddings(pool.texts)
    labeled = pool.signals.embeddings(pool.labeled) if pool.labeled else vectors[:0]
    return KCentre(vectors, labeled, approximate=pool.settings.core_set_index == "approximate")


class KCentre(GreedyRanking):
    def __init__(self, vectors: Vectors, labeled: Vectors, approximate: bool) -> None:
        self._vectors = vectors
        self._centres = require_finite(np.array(labeled, dtype=np.float32))
        self._centre_norms = squared_norms(self._centres)
        self._count = len(labeled)
        self._index = _inverted_index(self._centres) if approximate else None
        self._norms = np.empty(len(vectors), dtype=np.float32)
        self._seen = np.zeros(len(vectors), dtype=np.intp)
        """How many of the centres each segment has been compared with."""
        self._nearest = np.zeros(len(vectors), dtype=np.intp)
        self._closeness = np.full(len(vectors), -np.inf, dtype=np.float32)
        """x·c - |c|²/2 for the nearest centre seen. It is highest where the distance is lowest."""
        super().__init__(np.zeros(len(vectors)))
        if self._count:
            self._meet_first_centres()
        else:
            mean = mean_vector(vectors)
            self.scores -= np.concatenate([squared_norms(rows - mean) for _, rows in chunks(vectors, _ROWS)])

    def take(self, position: int) -> None:
        if self._count == len(self._centres):
            self._centres = np.pad(self._centres, ((0, self._count // 4 + 256), (0, 0)))
            self._centre_norms = squared_norms(self._centres)
        centre = self._centres[self._count] = self._vectors[position]
        self._centre_norms[self._count] = centre @ centre
        self._count += 1
        if self._count == 1:
            self._meet_first_centres()

    def rescore(self, positions: NDArray[np.intp], floor: float) -> NDArray[np.float64]:
        if self._count:
            # Segments that have seen the same centres go together.
            ordered = positions[np.argsort(self._seen[positions], kind="stable")]
            for start in range(0, len(ordered), _ROWS):
                self._catch_up(ordered[start : start + _ROWS], floor)
        return self.scores[positions]

    def _meet_first_centres(self) -> None:
        self.scores = np.full(len(self._vectors), np.inf)
        for start, rows in chunks(self._vectors, _ROWS):
            positions = np.arange(start, start + len(rows))
            self._norms[positions] = squared_norms(rows)
            self._compare(positions, rows, 0, min(self._count, _FIRST_CENTRES))

    def _catch_up(self, positions: NDArray[np.intp], floor: float) -> None:
        """Compare segments, which come in order of centres seen, with the rest until they fall below the floor."""
        rows = np.asarray(self._vectors[positions], dtype=np.float32)
        if self._index is not None and (behind := np.searchsorted(self._seen[positions], self._index.ntotal)):
            distances, centres = self._index.search(rows[:behind], 1)
            self._note(positions[:behind], centres[:, 0], (self._norms[positions[:behind]] - distances[:, 0]) / 2)
            self._seen[positions[:behind]] = self._index.ntotal
        step = 4 * _FIRST_CENTRES
        while len(positions) and (start := int(self._seen[positions[0]])) < self._count:
            stop = min(start + step, self._count)
            behind = np.searchsorted(self._seen[positions], stop)
            self._compare(positions[:behind], rows[:behind], start, stop)
            if not (contending := self.scores[positions] >= floor).all():
                positions, rows = positions[contending], rows[contending]
            step = min(2 * step, _MOST_CENTRES)
        # Measured again directly: the product's rounding depends on the batch, and would break ties at random.
        rows -= self._centres[self._nearest[positions]]
        self.scores[positions] = np.minimum(self.scores[positions], squared_norms(rows))

    def _compare(self, positions: NDArray[np.intp], rows: Vectors, start: int, stop: int) -> None:
        closeness = rows @ self._centres[start:stop].T
        closeness -= self._centre_norms[start:stop] / 2
        best = closeness.argmax(axis=1)
        self._note(positions, start + best, closeness[np.arange(len(rows)), best])
        self._seen[positions] = stop

    def _note(self, positions: NDArray[np.intp], centres: NDArray[np.intp], closeness: NDArray[np.floating]) -> None:
        nearer = closeness > self._closeness[positions]
        positions, centres, closeness = positions[nearer], centres[nearer], closeness[nearer]
        self._nearest[positions], self._closeness[positions] = centres, closeness
        bounds = (1 + _ROUNDING) * self._norms[positions] + _ROUNDING * self._centre_norms[centres] - 2 * closeness
        self.scores[positions] = np.minimum(self.scores[positions], bounds)


def _inverted_index(labeled: Vectors) -> Any:
    """An index that searches only the nearest few cells of the labelled set, or None if that would be all of it."""
    cells = min(isqrt(len(labeled)), len(labeled) // _FEWEST_IN_CELL)
    if cells <= _PROBED_CELLS:
        return None
    index = load_faiss().index_factory(labeled.shape[1], f"IVF{cells},Flat")
    index.cp.max_points_per_centroid = _FEWEST_IN_CELL
    index.train(labeled)
    index.add(labeled)
    index.nprobe = _PROBED_CELLS
    return index
