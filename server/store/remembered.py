"""A project's memory: its finished translations that stand, whatever role brought them in."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from .database import LISTED, Database, listed

# Of a corpus only the current version counts. A file to translate also leaves its earlier versions to the memory.
FROM_A_STANDING_FILE = "(i.id IS NULL OR i.state = 'active' OR (i.role = 'pool' AND i.state IN ('replaced', 'gone')))"
_STANDS = f"""t.status = 'accepted' AND {FROM_A_STANDING_FILE}
AND (t.origin != 'correction' OR t.for_segment OR EXISTS (
    SELECT 1 FROM units u JOIN imports held ON held.id = u.import_id
    WHERE u.segment_id = t.segment_id AND t.id IN (u.correction_id, u.earlier_correction_id)
    AND held.state IN ('active', 'gone')
)) AND NOT EXISTS (
    SELECT 1 FROM units u JOIN imports held ON held.id = u.import_id
    WHERE u.segment_id = t.segment_id AND u.unfinished = t.text AND held.state = 'active'
    AND (t.import_id NOT NULL OR t.id <= u.marked_after)
)"""
_TRANSLATIONS = f"""segments s CROSS JOIN standing_translations t ON t.segment_id = s.id
    LEFT JOIN imports i ON i.id = t.import_id WHERE {_STANDS}"""
_MOST_TRUSTED_FIRST = """t.origin != 'correction', t.is_second, i.state != 'active', i.role = 'background',
    i.role = 'memory', i.role != 'pool', t.id DESC"""
_IS_HELD_OUT = """(t.role IN ('dev', 'test') OR EXISTS (
    SELECT 1 FROM same_source CROSS JOIN segments other ON other.id = other_id
    WHERE same_source.segment_id = s.id AND other.role IN ('dev', 'test')
))"""


class Remembered(NamedTuple):
    translation_id: int
    source: str
    target: str
    variant: bytes
    """What sets a context's or a form's own segment apart."""


class Entry(NamedTuple):
    segment_id: int
    source: str
    target: str
    context: str | None
    origin: str
    """paid, oracle, correction, file, earlier_version, or the role of the corpus that it came in."""
    file: str | None
    author: str | None
    created_at: str
    """When the first answer to its task came."""
    changed_at: str


def has_any(db: Database, project_id: int) -> bool:
    return bool(db.value("SELECT 1 FROM translations WHERE project_id = :project LIMIT 1", project=project_id))


def sources(db: Database, project_id: int, segment_ids: Iterable[int]) -> dict[int, str]:
    sql = f"SELECT id, text FROM segments NOT INDEXED WHERE id IN {LISTED} AND project_id = :project"
    return dict(db.conn.execute(sql, {"listed": listed(segment_ids), "project": project_id}).fetchall())


def best_of(db: Database, segment_id: int) -> Remembered | None:
    """The segment's most trusted translation. None for a source of the dev or the test set, in any context."""
    return db.first(
        Remembered,
        f"""SELECT t.id AS translation_id, coalesce(s.lines, s.text) AS source, t.text AS target,
        substr(s.digest, 17) AS variant
        FROM {_TRANSLATIONS} AND s.id = :segment AND NOT {_IS_HELD_OUT}
        ORDER BY {_MOST_TRUSTED_FIRST} LIMIT 1""",
        segment=segment_id,
    )


def first_of_shape(db: Database, shape: int, most: int) -> list[int]:
    """The segments of a shape with a translation that is not held out, in the order of their first."""
    return db.column(
        f"""SELECT segment_id FROM shapes WHERE shape = :shape AND indexed_after >= 0
        AND EXISTS (SELECT 1 FROM {_TRANSLATIONS} AND s.id = shapes.segment_id AND NOT {_IS_HELD_OUT})
        ORDER BY indexed_after, segment_id LIMIT :most""",
        shape=shape,
        most=most,
    )


def entries(db: Database, project_id: int) -> Iterator[Entry]:
    """Segment by segment, with the most trusted translation first. A plural form counts as a context."""
    return db.stream(
        Entry,
        f"""SELECT s.id AS segment_id, coalesce(s.lines, s.text) AS source, t.text AS target, i.name AS file,
        iif(length(s.digest) = 16, NULL, (
            SELECT coalesce(context || char(10) || form, context, form) FROM units WHERE segment_id = s.id LIMIT 1
        )) AS context,
        CASE WHEN i.id IS NULL THEN replace(t.origin, 'human', 'paid') WHEN i.state != 'active' THEN 'earlier_version'
            ELSE replace(i.role, 'pool', 'file') END AS origin,
        coalesce(t.moved_to, t.translator) AS author, t.created_at AS changed_at,
        coalesce((SELECT min(created_at) FROM translations WHERE task_id = t.task_id), t.created_at) AS created_at
        FROM {_TRANSLATIONS} AND s.project_id = :project ORDER BY s.id, {_MOST_TRUSTED_FIRST}""",
        project=project_id,
    )
