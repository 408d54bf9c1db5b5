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
    """Farthest, in squared L2 distance, from the nearest of the labelled segments and the earlier picks."""
    vectors = pool.signals.embeddings(pool.texts)
    labeled = pool.signals.embeddings(pool.labeled) if pool.labeled else vectors[:0]
    return KCentre(vectors, labeled, approximate=pool.settings.core_set_index == "approximate")


class KCentre(GreedyRanking):
    def __init__(self, vectors: Vectors, labeled: Vectors, approximate: bool) -> None:
        self._vectors = vectors
        self._centres = require_finite(np.array(labeled, dtype=np.float32))
        self._count = len(labeled)
        self._index = _inverted_index(self._centres) if approximate else None
        self._seen = np.zeros(len(vectors), dtype=np.intp)
        """How many of the centres each segment has been compared with."""
        # With no centre yet, the segment nearest the mean goes first.
        super().__init__(self._bounds() if self._count else -self._distances_to(mean_vector(vectors)))

    def take(self, position: int) -> None:
        if self._count == len(self._centres):
            self._centres = np.pad(self._centres, ((0, self._count // 4 + 256), (0, 0)))
        self._centres[self._count] = self._vectors[position]
        self._count += 1
        if self._count == 1:
            self.scores = self._distances_to(self._centres[0])
            self._seen[:] = 1

    def rescore(self, positions: NDArray[np.intp], floor: float) -> NDArray[np.float64]:
        if self._count:
            # Segments that have seen the same centres go together.
            ordered = positions[np.argsort(self._seen[positions], kind="stable")]
            for start in range(0, len(ordered), _ROWS):
                self._catch_up(ordered[start : start + _ROWS], floor)
        return self.scores[positions]

    def _catch_up(self, positions: NDArray[np.intp], floor: float) -> None:
        rows = np.asarray(self._vectors[positions], dtype=np.float32)
        if self._index is not None and (new := self._seen[positions] == 0).any():
            distances = self._index.search(rows[new], 1)[0][:, 0]
            self.scores[positions[new]] = np.minimum(self.scores[positions[new]], distances)
            self._seen[positions[new]] = self._index.ntotal
        start, step = int(self._seen[positions].min()), 4 * _FIRST_CENTRES
        while start < self._count:
            if not (contending := self.scores[positions] >= floor).all():
                positions, rows = positions[contending], rows[contending]
            if not len(positions):
                return
            start = max(start, int(self._seen[positions].min()))
            stop = min(start + step, self._count)
            # Positions are in order of centres seen, so those that lack these centres come first.
            behind = int(np.searchsorted(self._seen[positions], stop))
            if behind:
                self._compare(positions[:behind], rows[:behind], self._centres[start:stop])
                self._seen[positions[:behind]] = stop
            start, step = stop, min(2 * step, _MOST_CENTRES)

    def _compare(self, positions: NDArray[np.intp], rows: Vectors, centres: Vectors) -> None:
        nearest = (squared_norms(centres) - 2 * (rows @ centres.T)).argmin(axis=1)
        # Measured again directly: the product's rounding depends on the batch, and would break ties at random.
        self.scores[positions] = np.minimum(self.scores[positions], squared_norms(rows - centres[nearest]))

    def _bounds(self) -> NDArray[np.floating]:
        centres = self._centres[:_FIRST_CENTRES]
        norms = (1 + _ROUNDING) * squared_norms(centres)
        return np.concatenate(
            [
                (1 + _ROUNDING) * squared_norms(rows) + (norms - 2 * (rows @ centres.T)).min(axis=1)
                for _, rows in chunks(self._vectors, _ROWS)
            ]
        )

    def _distances_to(self, point: Vectors) -> NDArray[np.float64]:
        distances = [squared_norms(rows - point) for _, rows in chunks(self._vectors, _ROWS)]
        return np.concatenate(distances, dtype=np.float64)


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
