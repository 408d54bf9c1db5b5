"""Picks that stand for as much of the pool as they can, by the similarity of their encoder embeddings."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array

from ..pool import Pool
from ..ranking import Ranking
from ..vectors import Vectors, chunks, load_faiss, mean_vector, require_finite, squared_norms
from .coverage import Coverage, Demand, demand

MOST_COVERED = 10_000
_ROWS = 16_384


def facility_location(pool: Pool) -> Ranking:
    """The largest gain in the sum, over segments, of words times similarity to the nearest pick or labelled one."""
    wanted = demand(pool, MOST_COVERED)
    return _cover(pool, wanted, wanted.weights * wanted.words)


def hybrid(pool: Pool) -> Ranking:
    """Facility location in which a segment also counts for more, the higher its mean token entropy."""
    wanted = demand(pool, MOST_COVERED)
    return _cover(pool, wanted, wanted.weights * wanted.words * pool.signals.statistic("mean_entropy", wanted.texts))


def _cover(pool: Pool, wanted: Demand, weights: NDArray[np.floating]) -> Ranking:
    vectors = pool.signals.embeddings(pool.texts)
    # Encoder embeddings share a large common part, which would make every pair look alike.
    centre = mean_vector(vectors)
    targets = _directions(vectors[wanted.positions], centre)
    if wanted.aim:
        targets = np.concatenate([targets, _directions(pool.signals.embeddings(wanted.aim), centre)])

    covered = np.zeros(len(targets))
    if pool.labeled:
        similarity, _ = _nearest(targets, pool.signals.embeddings(pool.labeled), centre, 1)
        covered = np.maximum(similarity[:, 0], 0)
    similarity, neighbours = _nearest(targets, vectors, centre, min(pool.settings.facility_neighbours, len(pool)))
    useful = similarity > covered[:, None]
    starts = np.concatenate([[0], useful.sum(axis=1).cumsum()])
    covers = csc_array((similarity[useful], neighbours[useful], starts), shape=(len(pool), len(targets)))
    return Coverage(csr_array(covers), weights, covered)


def _directions(vectors: Vectors, centre: Vectors) -> Vectors:
    centred = require_finite(np.asarray(vectors, dtype=np.float32) - centre)
    centred /= np.maximum(np.sqrt(squared_norms(centred)), 1e-12)[:, None]
    return centred


def _nearest(targets: Vectors, vectors: Vectors, centre: Vectors, count: int) -> tuple[Vectors, NDArray[np.int64]]:
    """The cosine similarities and positions of each target's nearest `count` among `vectors`."""
    faiss = load_faiss()
    best = faiss.ResultHeap(len(targets), count, keep_max=True)
    for start, rows in chunks(vectors, _ROWS):
        found = faiss.knn(targets, _directions(rows, centre), min(count, len(rows)), faiss.METRIC_INNER_PRODUCT)
        if len(rows) == len(vectors):
            return found
        best.add_result(found[0], found[1] + start)
    best.finalize()
    return best.D, best.I
