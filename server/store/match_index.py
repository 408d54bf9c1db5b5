"""Names the few translated sources that are worth comparing with a new one: by their shape, or by FTS5."""

import math
from collections.abc import Iterable
from functools import lru_cache
from itertools import islice, pairwise
from zlib import crc32

import numpy as np

from ...selection.words import plain_words
from ..text import digest, normalize
from .adapting import shape
from .database import LISTED, Database, listed

STEM = 5
"""Only a word's first letters count, so that its inflected forms meet."""
COMMON = 3000
"""A term that this many sources have says little about any of them, and is not read to its end."""
SHORT, DEEPER = 50, 3
"""A source of up to this many characters may have no rare term, so it is searched this many times deeper."""
MOST_TERMS = 120
LENGTHS = 1024
"""A row's id is its segment's id times this, plus the length of its source."""
CHUNK = 20_000


def add(db: Database, segment_ids: Iterable[int]) -> None:
    """Give each segment its shape. Index those that have a translation, or will when their import becomes active."""
    given = {"listed": listed(segment_ids)}
    segments = f"SELECT id, project_id, text FROM segments s NOT INDEXED WHERE id IN {LISTED}"
    unknown = f"{segments} AND NOT EXISTS (SELECT 1 FROM shapes WHERE segment_id = s.id)"
    translated = f"""{segments} AND (SELECT indexed_after FROM shapes WHERE segment_id = s.id) IS NULL AND (
        EXISTS (SELECT 1 FROM translations WHERE segment_id = s.id)
        OR EXISTS (SELECT 1 FROM units WHERE segment_id = s.id AND target NOT NULL)
    ) ORDER BY id"""
    with db.write():
        rows = db.conn.execute(unknown, given).fetchall()
        db.add_many("shapes", ("segment_id", "shape"), ((at, shape_of(project, text)) for at, project, text in rows))
        if rows := db.conn.execute(translated, given).fetchall():
            db.run(
                f"""UPDATE shapes SET indexed_after = (SELECT coalesce(max(id), 0) FROM translations)
                WHERE segment_id IN {LISTED}""",
                listed=listed(row[0] for row in rows),
            )
            entries = ((at * LENGTHS + _length(text), " ".join(_terms(project, text))) for at, project, text in rows)
            db.add_many("source_words", ("rowid", "words"), entries)


def add_missing(db: Database) -> None:
    """For an upgrade."""
    left = iter(db.column("SELECT id FROM segments WHERE id NOT IN (SELECT segment_id FROM shapes) ORDER BY id"))
    while chunk := list(islice(left, CHUNK)):
        add(db, chunk)


class Search:
    """For one batch of sources, which share what was read from the index."""

    def __init__(self, db: Database, project_id: int) -> None:
        self._db, self._project_id = db, project_id
        self._rows_with = lru_cache(maxsize=2048)(self._read)

    def candidates(self, text: str, least: float) -> np.ndarray:
        """The ids of the segments that share rare terms with a normalized text, the most promising first.

        Those whose length alone keeps their similarity under `least` are left out.
        """
        most = COMMON * depth(text)
        lists = self.rows_by_term(text, most)
        weights = [math.log(1 + 4 * most / len(rows)) if 0 < len(rows) < most else 0.1 for rows in lists]
        rows, where = np.unique(np.concatenate(lists), return_inverse=True)
        shared = np.bincount(where, np.repeat(weights, list(map(len, lists))), len(rows))
        lengths, own = rows % LENGTHS, _length(text)
        fit = np.minimum(lengths, own) / np.maximum(lengths, own)
        rows, promise = rows[fit >= least], (shared * fit)[fit >= least]
        return rows[np.argsort(-promise, kind="stable")] // LENGTHS

    def rows_by_term(self, text: str, most: int = COMMON) -> list[np.ndarray]:
        """For each term of a normalized text, the rows that have it."""
        return [self._rows_with(term, most) for term in _terms(self._project_id, text)[:MOST_TERMS]]

    def _read(self, term: str, most: int) -> np.ndarray:
        sql = "SELECT group_concat(rowid) FROM (SELECT rowid FROM source_words WHERE source_words MATCH ? LIMIT ?)"
        found = self._db.conn.execute(sql, [term, most]).fetchone()[0]
        return np.fromstring(found or "", np.int64, sep=",")


def depth(text: str) -> int:
    return DEEPER if len(text) <= SHORT else 1


def _terms(project_id: int, text: str) -> list[str]:
    """The whole text, its words and its pairs of words, as hashes that differ between projects.

    A change to them needs a new format that builds the index again.
    """
    words = plain_words(text)
    stems = [word[:STEM] for word in words]
    terms = [f"={' '.join(words) or text}", *stems, *map(" ".join, pairwise(["", *stems, ""]))]
    return [f"{crc32(term.encode(errors='replace'), project_id):x}" for term in dict.fromkeys(terms)]


def shape_of(project_id: int, source: str) -> int:
    return int.from_bytes(digest(f"{project_id} {shape(normalize(source))}")[:8], signed=True)


def _length(text: str) -> int:
    return max(1, min(len(text), LENGTHS - 1))
