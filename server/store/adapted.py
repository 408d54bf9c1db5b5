"""Finds the translations that can be adapted to a source, as theirs differs from it only in small ways."""

import json
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from ..text import normalize
from . import match_index, remembered
from .adapting import adapt
from .database import LISTED, Database, listed
from .projects import Project
from .remembered import Remembered

MOST_TEMPLATES = 10
"""Thousands of sources can have one shape, as "Page 1" to "Page 9000" do. Only the first to be translated are its
templates, so that later answers change nothing for the rest."""


class Adapted(NamedTuple):
    text: str
    translation_id: int
    source: str
    """What it was adapted from."""
    is_same_context: bool


def of_source(db: Database, project: Project, source: str) -> Adapted | None:
    return _best(_templates(db, match_index.shape_of(project.id, source)), source, b"", project.target_lang)


def of_segments(db: Database, segment_ids: Iterable[int]) -> dict[int, Adapted]:
    rows = db.conn.execute(
        f"""SELECT s.id, own.shape, coalesce(s.lines, s.text), substr(s.digest, 17), p.target_lang
        FROM shapes own CROSS JOIN segments s ON s.id = own.segment_id JOIN projects p ON p.id = s.project_id
        WHERE own.segment_id IN {LISTED} AND EXISTS (
            SELECT 1 FROM shapes WHERE shape = own.shape AND indexed_after >= 0 AND segment_id != s.id
        ) ORDER BY own.shape""",
        {"listed": listed(segment_ids)},
    ).fetchall()
    templates = lru_cache(maxsize=1)(partial(_templates, db))
    return {at: found for at, shape, *wanted in rows if (found := _best(templates(shape), *wanted))}


def update_templates(db: Database, segment_ids: Iterable[int]) -> list[int]:
    """Note the templates of these segments' shapes, and return the pool's segments that a change in them can affect."""
    shapes = db.conn.execute(
        f"""SELECT own.shape, (SELECT translation_ids FROM templates WHERE shape = own.shape)
        FROM (SELECT DISTINCT shape FROM shapes WHERE segment_id IN {LISTED}) own
        WHERE EXISTS (SELECT 1 FROM shapes WHERE shape = own.shape AND indexed_after >= 0)
        AND EXISTS (SELECT 1 FROM shapes WHERE shape = own.shape LIMIT 1 OFFSET 1)""",
        {"listed": listed(segment_ids)},
    ).fetchall()
    affected: list[int] = []
    for shape, stored in shapes:
        before, now = set(json.loads(stored or "[]")), {each.translation_id for each in _templates(db, shape)}
        if before != now:
            sql = "INSERT OR REPLACE INTO templates (shape, translation_ids) VALUES (:shape, :ids)"
            db.run(sql, shape=shape, ids=listed(now))
            affected += db.column(
                """SELECT id FROM shapes CROSS JOIN segments ON id = segment_id WHERE shape = :shape AND role = 'pool'
                AND state != 'translated' AND (state != 'matched' OR :has_lost)""",
                shape=shape,
                has_lost=bool(before - now),
            )
    return affected


def _templates(db: Database, shape: int) -> list[Remembered]:
    """Never a dev or test reference, which a text made from it would carry into training."""
    ids = remembered.first_of_shape(db, shape, MOST_TEMPLATES)
    return [each for segment_id in ids if (each := remembered.best_of(db, segment_id))]


def _best(templates: list[Remembered], source: str, variant: bytes, language: str) -> Adapted | None:
    """From the same context if there is one, and then from the source that needs the fewest changes."""
    text = normalize(source)
    for each in sorted(
        templates, key=lambda each: (each.variant != variant, Levenshtein.distance(each.source, source))
    ):
        if normalize(each.source) != text and (made := adapt(each.source, each.target, source, language)):
            return Adapted(made, each.translation_id, each.source, each.variant == variant)
    return None
