"""Finds the translations that can be adapted to a source, as theirs differs from it only in small ways."""

from collections.abc import Iterable
from functools import cache, lru_cache, partial
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from ..text import normalize
from . import match_index, remembered
from .adapting import adapt
from .database import LISTED, Database, listed

MOST_TRIED = 20
"""Thousands of sources can have one shape, as "Page 1" to "Page 9000" do. Only the newest of them are tried."""


class Adapted(NamedTuple):
    text: str
    translation_id: int
    source: str
    """What it was adapted from."""
    is_same_context: bool


class Adapter:
    """For one batch of a project's sources."""

    def __init__(self, db: Database, project_id: int, target_lang: str) -> None:
        self._db, self._project_id, self._target_lang = db, project_id, target_lang
        self._best_of = lru_cache(maxsize=4096)(partial(remembered.best_of, db, with_held_out=True))

    def best(self, source: str, variant: bytes = b"") -> Adapted | None:
        """From the same context if there is one, and then from the source that needs the fewest changes."""
        ids = match_index.of_same_shape(self._db, self._project_id, source, MOST_TRIED)
        known = [each for each in map(self._best_of, ids) if each and normalize(each.source) != normalize(source)]
        for each in sorted(
            known, key=lambda each: (each.variant != variant, Levenshtein.distance(each.source, source))
        ):
            if text := adapt(each.source, each.target, source, self._target_lang):
                return Adapted(text, each.translation_id, each.source, each.variant == variant)
        return None


def of_segments(db: Database, segment_ids: Iterable[int]) -> dict[int, Adapted]:
    rows = db.conn.execute(
        f"""SELECT s.id, p.id, p.target_lang, coalesce(s.lines, s.text), substr(s.digest, 17)
        FROM shapes own CROSS JOIN segments s ON s.id = own.segment_id JOIN projects p ON p.id = s.project_id
        WHERE own.segment_id IN {LISTED} AND EXISTS (
            SELECT 1 FROM shapes WHERE shape = own.shape AND is_indexed = 1 AND segment_id != s.id
        ) ORDER BY own.shape""",
        {"listed": listed(segment_ids)},
    ).fetchall()
    adapter_of = cache(partial(Adapter, db))
    return {
        segment_id: found
        for segment_id, project_id, language, source, variant in rows
        if (found := adapter_of(project_id, language).best(source, variant))
    }
