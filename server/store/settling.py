"""Works out a segment's role, state and translation in use, which follow from its units, tasks and translations.

Nothing else writes those three. Call `settle` in the transaction that changed what they follow from.
"""

from collections.abc import Iterable, Iterator
from functools import cache, partial

from . import adapted, draft_bases, match_index, projects, search_index, trust
from .database import LISTED, Database, listed

CHUNK = 20_000

_HELD_AS = """(
    SELECT replace(i.role, 'labeled', 'pool') FROM units u JOIN imports i ON i.id = u.import_id
    WHERE u.segment_id = segments.id AND NOT u.barred AND i.state = 'active' AND i.role NOT IN ('aim', 'monolingual')
    ORDER BY i.role IN ('dev', 'test') DESC, i.role = 'memory', i.role = 'background' LIMIT 1
)"""
_OWN_TRANSLATIONS = """standing_translations t
    WHERE t.segment_id = s.id AND t.role = replace(s.role, 'pool', 'labeled')"""
_SETTLE = f"""
WITH held AS MATERIALIZED (SELECT id, bought_as, {_HELD_AS} AS held_as FROM segments WHERE id IN {LISTED}),
s AS MATERIALIZED (
    SELECT id, held_as, coalesce(bought_as, nullif(held_as, 'memory'), (
        -- People's work outlives the file that its source came from.
        SELECT 'pool' FROM translations t WHERE t.segment_id = held.id AND t.import_id IS NULL
        AND (t.status = 'accepted' OR NOT t.for_segment) LIMIT 1
    ), held_as) AS role FROM held
),
chosen AS MATERIALIZED (
    SELECT id, role, held_as, iif(role = 'pool', NULL, (
        SELECT t.id FROM {_OWN_TRANSLATIONS} AND t.status = 'accepted'
        AND (t.import_id IS NULL OR (SELECT state FROM imports WHERE id = t.import_id) = 'active')
        ORDER BY NOT t.for_segment, t.is_second, t.id DESC LIMIT 1
    )) AS translation_id FROM s
)
UPDATE segments SET role = s.role, translation_id = s.translation_id, state = CASE
    WHEN s.translation_id IS NOT NULL THEN 'translated'
    WHEN EXISTS (SELECT 1 FROM {_OWN_TRANSLATIONS} AND t.status = 'suspect') THEN 'taken'
    ELSE coalesce((
        SELECT max(iif(k.state IN ('new', 'open'), 'taken', iif(s.held_as IS NULL, 'gone', 'set_aside'))) FROM tasks k
        WHERE k.segment_id = s.id AND k.kind != 'review' AND k.state NOT IN ('answered', 'withdrawn')
        AND (k.state IN ('new', 'open') OR k.id > coalesce(segments.wanted_after, 0))
    ), iif(coalesce(s.held_as, 'memory') = 'memory', 'gone', 'free')) END
FROM chosen s WHERE s.id = segments.id"""
_WITH_TEXT = f"""SELECT id, project_id, coalesce(lines, text) FROM segments s NOT INDEXED
WHERE id IN {LISTED} AND role = 'pool' AND EXISTS (
    SELECT 1 FROM shapes own CROSS JOIN shapes other ON other.shape = own.shape AND other.indexed_after >= 0
    WHERE own.segment_id = s.id
)"""
# Work that a translator has, or that was sent back, goes on in spite of a match.
_MATCHED = f"""UPDATE segments AS s SET state = 'matched' WHERE id IN {LISTED} AND state != 'gone'
AND wanted_after IS NULL AND NOT EXISTS (
    SELECT 1 FROM tasks WHERE segment_id = s.id AND (state = 'open' OR (state = 'new' AND channel NOT NULL))
) AND NOT EXISTS (SELECT 1 FROM {_OWN_TRANSLATIONS} AND t.status IN ('suspect', 'rejected'))"""
_TALLY = f"""INSERT INTO tallies (project_id, role, state, segments, words)
SELECT project_id, role, state, :sign * count(*), :sign * sum(words) FROM segments NOT INDEXED
WHERE id IN {LISTED} AND role IS NOT NULL GROUP BY project_id, role, state
ON CONFLICT DO UPDATE SET segments = segments + excluded.segments, words = words + excluded.words"""


def settle(db: Database, segment_ids: Iterable[int]) -> None:
    """The segments that their translations can be a match for are settled with them."""
    given = list(segment_ids)
    with db.write():
        search_index.catch_up(db)
        served: set[int] = set()
        for chunk in _chunks(given):
            match_index.add(db, chunk)
            draft_bases.raise_revision(db, chunk)
        for chunk in _chunks(given):
            served.update(adapted.update_templates(db, chunk))
        for chunk in _chunks(sorted(served.union(given))):
            ids = listed(chunk)
            db.run(_TALLY, sign=-1, listed=ids)
            db.run(_SETTLE, listed=ids)
            _put_texts_to_use(db, db.conn.execute(_WITH_TEXT, {"listed": ids}).fetchall())
            db.run(_TALLY, sign=1, listed=ids)


def settle_imports(db: Database, import_ids: Iterable[int]) -> None:
    sql = f"SELECT DISTINCT segment_id FROM units WHERE import_id IN {LISTED} ORDER BY 1"
    settle(db, db.column(sql, listed=listed(import_ids)))


def settle_matches(db: Database, project_id: int) -> None:
    """Call it when `buy_matches` has changed."""
    sql = """SELECT id FROM segments s JOIN shapes own ON own.segment_id = id
        WHERE project_id = :project AND role = 'pool' AND state != 'translated'
        AND EXISTS (SELECT 1 FROM shapes WHERE shape = own.shape AND indexed_after >= 0)"""
    settle(db, db.column(sql, project=project_id))


def settle_contested(db: Database) -> None:
    """For an upgrade: the present order of trust chooses among several translations, and finds the matches."""
    match_index.add_missing(db)
    settle(db, db.column("SELECT segment_id FROM translations GROUP BY segment_id HAVING count(*) > 1"))
    for project_id in projects.ids(db):
        settle_matches(db, project_id)


def _chunks(ids: list[int]) -> Iterator[list[int]]:
    return (ids[start : start + CHUNK] for start in range(0, len(ids), CHUNK))


def _put_texts_to_use(db: Database, pool: list[tuple[int, int, str]]) -> None:
    """A pool segment is learned from its most trusted finished text.

    It is for sale until every unit has one, or has a match that spares buying it.
    """
    if not pool:
        return
    updates, matched = [], []
    project_of = cache(partial(projects.by_id, db))
    choices = trust.of_segments(db, [row[0] for row in pool])
    for segment_id, project_id, source in pool:
        finished = [choice for _, choice in choices[segment_id] if choice and choice.is_finished]
        left = [(place, choice) for place, choice in choices[segment_id] if not (choice and choice.is_finished)]
        best = min((each for each in finished if each.translation_id), key=lambda each: each.rank, default=None)
        updates.append((best and best.translation_id, not left, segment_id))
        if left and all(
            choice and trust.spares_buying(project_of(project_id), source, place, choice) for place, choice in left
        ):
            matched.append(segment_id)
    sql = "UPDATE segments SET translation_id = ?, state = iif(?, 'translated', state) WHERE id = ?"
    db.conn.executemany(sql, updates)
    db.run(_MATCHED, listed=listed(matched))
