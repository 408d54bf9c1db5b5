"""Distinct source texts, and the role and state that each has."""

import json
from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

from ...selection import count_words
from ..text import digest
from .database import Database

_ROLE = """coalesce(bought_as, (
    SELECT replace(i.role, 'labeled', 'pool') FROM occurrences o JOIN imports i ON i.id = o.import_id
    WHERE o.segment_id = segments.id AND NOT o.barred AND i.state = 'active'
    AND i.role NOT IN ('aim', 'monolingual')
    ORDER BY i.role IN ('dev', 'test') DESC, i.role = 'background' LIMIT 1
), (
    -- Paid work outlives the import that its source came from.
    SELECT 'pool' FROM translations t WHERE t.segment_id = segments.id AND t.task_id IS NOT NULL LIMIT 1
))"""

_OWN_TRANSLATIONS = """standing_translations t
    WHERE t.segment_id = s.id AND t.role = replace(s.role, 'pool', 'labeled')"""

_SETTLE = f"""
WITH s AS MATERIALIZED (SELECT id, {_ROLE} AS role FROM segments WHERE id IN ({{ids}})),
chosen AS MATERIALIZED (
    SELECT id, role, (
        SELECT t.id FROM {_OWN_TRANSLATIONS} AND t.status = 'accepted' ORDER BY t.is_second, t.id DESC LIMIT 1
    ) AS translation_id FROM s
)
UPDATE segments SET role = s.role, translation_id = s.translation_id, state = CASE
    WHEN s.translation_id IS NOT NULL THEN 'translated'
    WHEN EXISTS (SELECT 1 FROM {_OWN_TRANSLATIONS} AND t.status = 'suspect') THEN 'taken'
    ELSE coalesce((
        SELECT max(iif(k.state IN ('new', 'open'), 'taken', 'set_aside')) FROM tasks k
        WHERE k.segment_id = s.id AND k.kind != 'review' AND k.state NOT IN ('answered', 'withdrawn')
    ), 'free') END
FROM chosen s WHERE s.id = segments.id"""

_TALLY = """
INSERT INTO tallies SELECT project_id, role, state, :sign * count(*), :sign * sum(words) FROM segments NOT INDEXED
WHERE id IN ({ids}) AND role IS NOT NULL GROUP BY project_id, role, state
ON CONFLICT DO UPDATE SET segments = segments + excluded.segments, words = words + excluded.words"""


class Size(NamedTuple):
    segments: int = 0
    words: int = 0


def settle_where(db: Database, ids: str, **parameters: Any) -> None:
    """Work out again the role, state and translation of the segments that the query `ids` lists.

    Call it in the transaction that changed their imports, tasks or translations.
    """
    with db.write():
        db.run(_TALLY.format(ids=ids), sign=-1, **parameters)
        db.run(_SETTLE.format(ids=ids), **parameters)
        db.run(_TALLY.format(ids=ids), sign=1, **parameters)


def settle(db: Database, segment_ids: Iterable[int]) -> None:
    settle_where(db, "SELECT value FROM json_each(:listed)", listed=json.dumps(list(segment_ids)))


def size(db: Database, project_id: int, role: str, state: str | None = None) -> Size:
    totals = db.rows(
        """SELECT coalesce(sum(segments), 0) AS segments, coalesce(sum(words), 0) AS words FROM tallies
        WHERE project_id = :project AND role = :role AND state = coalesce(:state, state)""",
        project=project_id,
        role=role,
        state=state,
    )
    return Size(**totals[0])


def has_dev(db: Database, project_id: int) -> bool:
    return size(db, project_id, "dev", "translated").segments > 0


def sizes(db: Database, project_id: int) -> dict[tuple[str, str], Size]:
    """By role and state."""
    # As one row: with each row that SQLite returns, a busy server's thread queues for the interpreter again.
    sql = "SELECT json_group_array(json_array(role, state, segments, words)) FROM tallies WHERE project_id = :project"
    return {(role, state): Size(*size) for role, state, *size in json.loads(db.value(sql, project=project_id))}


def free_pool(db: Database, project_id: int, most: int, seed: int) -> tuple[list[int], list[str]]:
    """The ids and texts of the segments that may be selected, in the order that they came: all, or about `most`."""
    share = most / max(most, size(db, project_id, "pool", "free").segments)
    # Knuth's multiplicative hash spreads the ids evenly, so the sample is drawn without holding the pool in memory.
    rows = db.conn.execute(
        """SELECT id, text FROM segments WHERE project_id = :project AND role = 'pool' AND state = 'free'
        AND (id + :seed) * 2654435761 % 4294967296 < :share * 4294967296 ORDER BY id""",
        {"project": project_id, "share": share, "seed": seed},
    ).fetchall()
    return [row[0] for row in rows], [row[1] for row in rows]


def covered_sources(db: Database, project_id: int) -> list[str]:
    """The pool's sources that are translated, or out for translation."""
    return db.column(
        """SELECT text FROM segments WHERE project_id = :project AND role = 'pool'
        AND state IN ('translated', 'taken') ORDER BY id""",
        project=project_id,
    )


def evaluation_sources(db: Database, project_id: int) -> list[str]:
    sql = "SELECT text FROM segments WHERE project_id = :project AND role IN ('dev', 'test')"
    return db.column(sql, project=project_id)


def make(db: Database, project_id: int, sources: Iterable[str]) -> None:
    """Segments with no role, for those of the sources that have none."""
    with db.write():
        sql = "INSERT OR IGNORE INTO segments (project_id, digest, text, words) VALUES (?, ?, ?, ?)"
        db.conn.executemany(sql, ((project_id, digest(text), text, count_words(text)) for text in sources))


def mark_trained(db: Database, project_id: int, sources: Sequence[str]) -> None:
    """From here on these sources can never join the dev or the test set."""
    with db.write():
        make(db, project_id, sources)
        sql = "UPDATE segments SET trained = 1 WHERE project_id = ? AND digest = ?"
        db.conn.executemany(sql, ((project_id, digest(source)) for source in sources))


def imported_as(db: Database, project_id: int, role: Literal["aim", "monolingual"]) -> list[str]:
    return db.column(
        """SELECT s.text FROM imports i JOIN occurrences o ON o.import_id = i.id JOIN segments s ON s.id = o.segment_id
        WHERE i.project_id = :project AND i.role = :role AND i.state = 'active' ORDER BY i.id, o.position""",
        project=project_id,
        role=role,
    )


def context(db: Database, segment_id: int) -> str:
    """What the files say about a segment, for its translator."""
    rows = db.rows(
        """SELECT DISTINCT o.context, o.note FROM occurrences o JOIN imports i ON i.id = o.import_id
        WHERE o.segment_id = :segment AND i.state = 'active' AND coalesce(o.context, o.note) IS NOT NULL LIMIT 5""",
        segment=segment_id,
    )
    return "\n".join(dict.fromkeys(text for row in rows for text in row.values() if text))
