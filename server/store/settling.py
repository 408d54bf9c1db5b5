"""Works out a segment's role, state and translation in use, which follow from its units, tasks and translations.

Nothing else writes those three. Call `settle` in the transaction that changed what they follow from.
"""

from collections.abc import Iterable
from itertools import islice

from . import match_index, trust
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
        SELECT 'pool' FROM translations t WHERE t.segment_id = held.id AND t.import_id IS NULL LIMIT 1
    ), held_as) AS role FROM held
),
chosen AS MATERIALIZED (
    SELECT id, role, held_as, iif(role = 'pool', NULL, (
        SELECT t.id FROM {_OWN_TRANSLATIONS} AND t.status = 'accepted'
        AND (t.import_id IS NULL OR (SELECT state FROM imports WHERE id = t.import_id) = 'active')
        ORDER BY t.is_second, t.id DESC LIMIT 1
    )) AS translation_id FROM s
)
UPDATE segments SET role = s.role, translation_id = s.translation_id, state = CASE
    WHEN s.translation_id IS NOT NULL THEN 'translated'
    WHEN EXISTS (SELECT 1 FROM {_OWN_TRANSLATIONS} AND t.status = 'suspect') THEN 'taken'
    ELSE coalesce((
        SELECT max(iif(k.state IN ('new', 'open'), 'taken', iif(s.held_as IS NULL, 'gone', 'set_aside'))) FROM tasks k
        WHERE k.segment_id = s.id AND k.kind != 'review' AND k.state NOT IN ('answered', 'withdrawn')
    ), iif(coalesce(s.held_as, 'memory') = 'memory', 'gone', 'free')) END
FROM chosen s WHERE s.id = segments.id"""
_WITH_TEXT = f"""SELECT id FROM segments s NOT INDEXED WHERE id IN {LISTED} AND role = 'pool' AND (
    EXISTS (SELECT 1 FROM translations WHERE segment_id = s.id)
    OR EXISTS (SELECT 1 FROM units WHERE segment_id = s.id AND target IS NOT NULL)
)"""
_TALLY = f"""INSERT INTO tallies (project_id, role, state, segments, words)
SELECT project_id, role, state, :sign * count(*), :sign * sum(words) FROM segments NOT INDEXED
WHERE id IN {LISTED} AND role IS NOT NULL GROUP BY project_id, role, state
ON CONFLICT DO UPDATE SET segments = segments + excluded.segments, words = words + excluded.words"""


def settle(db: Database, segment_ids: Iterable[int]) -> None:
    left = iter(segment_ids)
    with db.write():
        while chunk := list(islice(left, CHUNK)):
            match_index.add(db, chunk)
            ids = listed(chunk)
            db.run(_TALLY, sign=-1, listed=ids)
            db.run(_SETTLE, listed=ids)
            _put_texts_to_use(db, db.column(_WITH_TEXT, listed=ids))
            db.run(_TALLY, sign=1, listed=ids)


def settle_imports(db: Database, import_ids: Iterable[int]) -> None:
    sql = f"SELECT DISTINCT segment_id FROM units WHERE import_id IN {LISTED} ORDER BY 1"
    settle(db, db.column(sql, listed=listed(import_ids)))


def settle_contested(db: Database) -> None:
    """For an upgrade: wherever there are several translations, the present order of trust chooses among them."""
    match_index.add_missing(db)
    settle(db, db.column("SELECT segment_id FROM translations GROUP BY segment_id HAVING count(*) > 1"))


def _put_texts_to_use(db: Database, pool_ids: list[int]) -> None:
    """A pool segment is learned from its most trusted finished text, and is for sale until every unit has one."""
    if not pool_ids:
        return
    updates = []
    for segment_id, chosen in trust.of_segments(db, pool_ids).items():
        finished = [choice for _, choice in chosen if choice and choice.is_finished]
        best = min((each for each in finished if each.translation_id), key=lambda each: each.rank, default=None)
        updates.append((best and best.translation_id, len(finished) == len(chosen), segment_id))
    sql = "UPDATE segments SET translation_id = ?, state = iif(?, 'translated', state) WHERE id = ?"
    db.conn.executemany(sql, updates)
