"""The units of files that are being added, in a temporary table, and what adding them would do."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from .database import LISTED, Database, listed

WITH_SEGMENTS = "incoming i CROSS JOIN segments s ON s.project_id = :project AND s.digest = i.digest"
BARRED = """EXISTS (
    SELECT 1 FROM same_source CROSS JOIN segments other ON other.id = other_id WHERE segment_id = s.id AND (
        other.trained OR (other.role IN ('dev', 'test') AND other.role != :role) OR EXISTS (
            SELECT 1 FROM tasks k WHERE k.segment_id = other.id AND k.role != :role AND k.state != 'withdrawn'
        )
    )
)"""
"""SQL for a segment `s` that may not join the dev or test set `:role`."""


class IncomingUnit(NamedTuple):
    file: int
    """Its file's place in the list of those that are being added."""
    position: int
    digest: bytes
    text: str
    lines: str | None
    words: int
    file_row: int
    unit_id: str | None
    context: str | None
    note: str | None
    form: str | None
    also_source: str | None
    max_length: int | None
    target: str | None
    unfinished: str | None
    is_learnable: bool
    previous_source: str | None


class Row(NamedTuple):
    file: int
    file_row: int


class Pair(NamedTuple):
    file: int
    file_row: int
    text: str
    target: str
    also_source: str | None = None


class Outline(NamedTuple):
    """Enough of a unit to tell whether it is an edit of another."""

    text: str
    unit_id: str | None
    context: str | None


class Counts(NamedTuple):
    segments: int
    words: int


@contextmanager
def table(db: Database) -> Iterator[None]:
    db.conn.execute(f"CREATE TEMP TABLE incoming ({', '.join(IncomingUnit._fields)})")
    db.conn.execute("CREATE INDEX temp.incoming_by_file ON incoming (file)")
    try:
        yield
    finally:
        db.conn.execute("DROP TABLE temp.incoming")


def add(db: Database, units: Iterable[IncomingUnit]) -> None:
    columns, places = ", ".join(IncomingUnit._fields), ", ".join("?" * len(IncomingUnit._fields))
    with db.conn:  # Not db.write(): a long read must not keep translators' answers waiting for the lock.
        db.conn.executemany(f"INSERT INTO incoming ({columns}) VALUES ({places})", units)


def size(db: Database) -> int:
    return db.value("SELECT count(*) FROM incoming")


def ignore_translations(db: Database, file: int) -> None:
    with db.conn:
        db.conn.execute("UPDATE incoming SET target = NULL WHERE file = ?", [file])


def keep_paid_segments(db: Database, file: int, previous_id: int) -> None:
    """The first readers shared one segment among contexts and forms. Where it was ordered, a unit stays with it."""
    with db.conn:
        db.conn.execute(
            """WITH paid AS MATERIALIZED (
                SELECT DISTINCT s.digest, coalesce(u.context, '') AS context
                FROM units u JOIN segments s ON s.id = u.segment_id
                WHERE u.import_id = :previous AND length(s.digest) = 16
                AND coalesce(u.context, u.form, (SELECT nullif(reading, 2) FROM imports WHERE id = :previous)) NOT NULL
                AND EXISTS (SELECT 1 FROM tasks WHERE segment_id = s.id AND state != 'withdrawn')
            ), repeated_forms AS MATERIALIZED (
                SELECT file_row, text FROM incoming WHERE file = :file AND form NOT NULL GROUP BY 1,
                2 HAVING count(*) > 1
            )
            UPDATE incoming SET digest = substr(digest, 1, 16) WHERE file = :file AND length(digest) > 16
            AND lines IS NULL
            AND (substr(digest, 1, 16), coalesce(context, '')) IN paid AND (file_row, text) NOT IN repeated_forms""",
            {"file": file, "previous": previous_id},
        )


def counts(db: Database, file: int | None = None) -> Counts:
    """Of distinct segments, in one file or in all."""
    of_file = "" if file is None else "WHERE file = :file"
    sql = f"""SELECT count(*) AS segments, coalesce(sum(words), 0) AS words
        FROM (SELECT min(words) AS words FROM incoming {of_file} GROUP BY digest)"""
    return db.all(Counts, sql, file=file)[0]


def known_segments(db: Database, project_id: int) -> int:
    return db.value(f"SELECT count(DISTINCT s.id) FROM {WITH_SEGMENTS} WHERE s.role IS NOT NULL", project=project_id)


def in_evaluation_sets(db: Database, project_id: int) -> list[Row]:
    sql = """SELECT file, file_row FROM incoming WHERE substr(digest, 1, 16) IN (
        SELECT substr(digest, 1, 16) FROM segments WHERE project_id = :project AND role IN ('dev', 'test')
    ) ORDER BY rowid"""
    return db.all(Row, sql, project=project_id)


def barred_from(db: Database, project_id: int, role: str) -> list[Row]:
    sql = f"SELECT file, file_row FROM {WITH_SEGMENTS} WHERE {BARRED} ORDER BY i.rowid"
    return db.all(Row, sql, project=project_id, role=role)


def second_translations(db: Database) -> list[Row]:
    """The rows that translate an earlier row's source in another way."""
    sql = """SELECT file, file_row FROM (
        SELECT file, file_row, target, first_value(target) OVER (PARTITION BY file, digest ORDER BY position) AS first
        FROM incoming
    ) WHERE target != first ORDER BY file, file_row"""
    return db.all(Row, sql)


def pairs(db: Database, most: int) -> list[Pair]:
    sql = "SELECT file, file_row, text, target, also_source FROM incoming WHERE target IS NOT NULL LIMIT :most"
    return db.all(Pair, sql, most=most)


def beside_text_in_use(db: Database, project_id: int, replaced_ids: Iterable[int]) -> Iterator[tuple[Pair, str]]:
    """Each pair whose segment has a translation in use with other characters, and that translation."""
    rows = db.conn.execute(
        f"""SELECT file, file_row, i.text, target, t.text FROM {WITH_SEGMENTS}
        JOIN translations t ON t.id = s.translation_id
        WHERE target != t.text AND s.role != 'background' AND coalesce(t.import_id, 0) NOT IN {LISTED}
        ORDER BY i.rowid""",
        {"project": project_id, "listed": listed(replaced_ids)},
    )
    return ((Pair(*columns), in_use) for *columns, in_use in rows)


def differences(db: Database, file: int, previous_id: int) -> tuple[list[Outline], list[Outline]]:
    """The units that only the new version has, and those that only the previous one has."""
    old = "units u JOIN segments s ON s.id = u.segment_id WHERE u.import_id = :previous"
    added = f"""SELECT text, unit_id, context FROM incoming
        WHERE file = :file AND digest NOT IN (SELECT s.digest FROM {old}) ORDER BY position"""
    removed = f"""SELECT s.text, u.unit_id, u.context FROM {old}
        AND s.digest NOT IN (SELECT digest FROM incoming WHERE file = :file) ORDER BY position"""
    scope = {"file": file, "previous": previous_id}
    return db.all(Outline, added, **scope), db.all(Outline, removed, **scope)


def overruled_corrections(db: Database, file: int, previous_id: int) -> int:
    """How many of the previous version's corrections give way to another finished text in the new one."""
    sql = """WITH corrected AS MATERIALIZED (
        SELECT s.digest, t.text FROM units u JOIN translations t ON t.id = u.correction_id
        JOIN segments s ON s.id = u.segment_id WHERE u.import_id = :previous
    ) SELECT count(*) FROM corrected WHERE digest IN (SELECT digest FROM incoming WHERE file = :file
    AND target NOT NULL)
    AND (digest, text) NOT IN (SELECT digest, target FROM incoming WHERE file = :file AND target NOT NULL)"""
    return db.value(sql, file=file, previous=previous_id)
