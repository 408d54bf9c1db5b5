"""Examples for a model: people's translations that between them cover a source's words.

The nearest matches all repeat the same part of a source. So each example is chosen for the words and pairs of words
that the earlier ones had least of, as in feature decay (Biçici and Yuret 2011).
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import islice

import numpy as np

from ...training.results import Pair
from ..store import remembered
from ..store.adapting import shape
from ..store.database import Database
from ..store.match_index import COMMON, LENGTHS, Search
from ..store.projects import Project
from ..text import normalize

EXAMPLES = 16
DECAY = 0.5
"""What a term is still worth after each example that has it."""
KEPT_FOR_A_TERM = 48
LONGEST = 1000
"""A longer source takes a model long to read, for the few words that it shares."""


def covering(
    db: Database, project: Project, sources: Sequence[str], count: int = EXAMPLES, *, without_own: bool = False
) -> list[tuple[Pair, ...]]:
    """Up to `count` pairs for each source, the most useful first, and never a dev or test reference.

    With `without_own`, a source gets neither its own translation nor that of one which differs from it only in case,
    final punctuation, numbers or codes.
    """
    search = Search(db, project.id)
    best_of = lru_cache(maxsize=100_000)(partial(remembered.best_of, db))

    def examples_of(text: str) -> Iterator[Pair]:
        candidates, own_shape = _Candidates(search.rows_by_term(text)), shape(text) if without_own else None
        while (segment_id := candidates.next_best()) is not None:
            each = best_of(segment_id)
            if each and not (without_own and shape(normalize(each.source)) == own_shape):
                candidates.count_as_covered()
                yield each.source, each.target

    texts = list(map(normalize, sources))
    with db.read():
        found = {text: tuple(dict.fromkeys(islice(examples_of(text), count))) for text in dict.fromkeys(texts)}
    return [found[text] for text in texts]


class _Candidates:
    """The index's rows that share terms with a source, and what each term is still worth."""

    def __init__(self, rows_by_term: Sequence[np.ndarray]) -> None:
        counts = np.array(list(map(len, rows_by_term)))
        self._worth = np.log1p(COMMON / counts.clip(1))
        rows, where = np.unique(np.concatenate(rows_by_term), return_inverse=True)
        terms, brevity = np.repeat(np.arange(len(counts)), counts), (rows % LENGTHS + 12.0) ** -0.3
        promise = np.bincount(where, self._worth[terms], len(rows)) * brevity * (rows % LENGTHS <= LONGEST)
        # Each term keeps its own best rows, so that a rare word is not crowded out by a common phrase.
        kept = np.zeros(len(rows), bool)
        for own in np.split(where, counts.cumsum()[:-1]):
            kept[own if len(own) <= KEPT_FOR_A_TERM else own[np.argsort(-promise[own])[:KEPT_FOR_A_TERM]]] = True
        kept &= promise > 0
        self._segment_ids, shown = (rows[kept] // LENGTHS).tolist(), kept[where]
        self._shares = np.zeros((len(self._segment_ids), len(counts)), np.float32)
        self._shares[kept.cumsum()[where[shown]] - 1, terms[shown]] = brevity[where[shown]]
        self._last_terms = np.zeros(len(counts), bool)

    def next_best(self) -> int | None:
        """Each segment comes once."""
        gains = self._shares @ self._worth.astype(np.float32)
        if not len(gains) or not gains[best := gains.argmax()]:
            return None
        self._last_terms = self._shares[best] > 0
        self._shares[best] = 0
        return self._segment_ids[best]

    def count_as_covered(self) -> None:
        """The terms of the last segment."""
        self._worth[self._last_terms] *= DECAY
