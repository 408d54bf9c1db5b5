"""Units: the places in a version of a file, each with its segment and the file's own translation."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ...integration.formats.registry import WITH_PARAGRAPHS
from .. import clock
from . import settling
from .database import LISTED, Database, listed
from .imports import Import
from .trust import Place

_CURRENT = "units u CROSS JOIN imports i ON i.id = u.import_id AND i.state = 'active'"
_MOST_NOTES = 5


@dataclass(frozen=True, slots=True)
class StoredUnit:
    import_id: int
    position: int
    segment_id: int
    source: str
    file_row: int
    unit_id: str | None
    context: str | None
    note: str | None
    form: str | None
    also_source: str | None
    max_length: int | None
    target: str | None
    unfinished: str | None
    marked_after: int | None
    correction_id: int | None
    earlier_correction_id: int | None

    @property
    def place(self) -> Place:
        marks = self.unfinished, self.marked_after
        return Place(
            self.segment_id, self.import_id, self.target, *marks, self.correction_id, self.earlier_correction_id
        )


@dataclass(frozen=True)
class Guidance:
    """What the current files tell the translator of a segment."""

    notes: str
    also_source: str | None
    max_length: int | None


_COLUMNS = """u.import_id, position, segment_id, file_row, unit_id, context, note, form, also_source, max_length,
    target, unfinished, marked_after, correction_id, earlier_correction_id,
    (SELECT coalesce(lines, text) FROM segments WHERE id = segment_id) AS source"""


def of_import(db: Database, import_id: int) -> list[StoredUnit]:
    return db.all(StoredUnit, f"SELECT {_COLUMNS} FROM units u WHERE import_id = :id ORDER BY position", id=import_id)


def of_segments(db: Database, segment_ids: Iterable[int]) -> Iterator[StoredUnit]:
    """Those in current files, in the order in which they were added."""
    sql = f"SELECT {_COLUMNS} FROM {_CURRENT} WHERE segment_id IN {LISTED} ORDER BY u.import_id, position"
    return db.stream(StoredUnit, sql, listed=listed(segment_ids))


def in_files_to_translate(db: Database, segment_id: int) -> list[StoredUnit]:
    sql = f"SELECT {_COLUMNS} FROM {_CURRENT} WHERE segment_id = :id AND i.role = 'pool' ORDER BY u.import_id, position"
    return db.all(StoredUnit, sql, id=segment_id)


def file_names(db: Database, segment_id: int, most: int) -> list[str]:
    """Of the current files that hold the segment."""
    sql = f"SELECT DISTINCT i.name FROM {_CURRENT} WHERE segment_id = :id LIMIT :most"
    return db.column(sql, id=segment_id, most=most)


def guidance(db: Database, segment_id: int) -> Guidance:
    found = db.conn.execute(
        f"SELECT DISTINCT context, form, note, also_source, max_length FROM {_CURRENT} WHERE segment_id = ?",
        [segment_id],
    ).fetchall()
    limit = min((row[4] for row in found if row[4]), default=None)
    notes = [
        text for context, form, note, *_ in found[:_MOST_NOTES] for text in (context, form and f"The {form}", note)
    ]
    notes.append(limit and f"At most {limit:,} characters.")
    also_source = next((row[3] for row in found if row[3]), None)
    return Guidance("\n".join(dict.fromkeys(filter(None, notes))), also_source, limit)


def fuzzy_entries(db: Database, segment_id: int) -> list[tuple[str, str]]:
    """The previous source and the unfinished text of each current unit that has both."""
    sql = f"""SELECT DISTINCT previous_source, unfinished FROM {_CURRENT}
        WHERE segment_id = ? AND previous_source NOT NULL AND unfinished NOT NULL"""
    return db.conn.execute(sql, [segment_id]).fetchall()


def other_forms(db: Database, segment_id: int) -> list[int]:
    """The free segments of the plural entries that it is part of."""
    return db.column(
        f"""SELECT DISTINCT s.id FROM {_CURRENT}
        CROSS JOIN units form ON form.import_id = u.import_id AND form.position BETWEEN u.position - 5
        AND u.position + 5
        JOIN segments s ON s.id = form.segment_id
        WHERE u.segment_id = :segment AND u.form NOT NULL AND form.form NOT NULL AND form.file_row = u.file_row
        AND s.state = 'free' AND s.role = 'pool' ORDER BY form.position""",
        segment=segment_id,
    )


def wanted_whole(db: Database, segment_ids: Iterable[int]) -> set[int]:
    """Those of the segments that are worth buying even beside a near-duplicate: a document's, or a context's own."""
    sql = f"""SELECT segment_id FROM {_CURRENT} WHERE segment_id IN {LISTED} AND i.role = 'pool'
        AND (i.is_document OR (SELECT length(digest) FROM segments WHERE id = segment_id) > 16)"""
    return set(db.column(sql, listed=listed(segment_ids)))


def free_in_prose(db: Database, project_id: int) -> list[tuple[int, str]]:
    """The ids and texts of the segments for sale that only files with paragraphs hold, such as Word's."""

    def is_prose(table: str) -> str:
        return " OR ".join(f"{table}.name LIKE '%{suffix}'" for suffix in WITH_PARAGRAPHS)

    return db.conn.execute(
        f"""SELECT DISTINCT s.id, s.text FROM imports prose CROSS JOIN units paragraph ON paragraph.import_id = prose.id
        JOIN segments s ON s.id = paragraph.segment_id
        WHERE prose.project_id = ? AND prose.state = 'active' AND ({is_prose("prose")}) AND s.state = 'free'
        AND NOT EXISTS (
            SELECT 1 FROM {_CURRENT} WHERE u.segment_id = s.id AND i.role = 'pool' AND NOT ({is_prose("i")})
        )""",
        [project_id],
    ).fetchall()


def correct(db: Database, file: Import, unit: StoredUnit, text: str | None, author: str) -> None:
    """With no text, the unit has no correction any more."""
    with db.write():
        correction_id = text and db.add(
            "translations",
            project_id=file.project_id,
            segment_id=unit.segment_id,
            role="labeled",
            origin="correction",
            text=text,
            translator=author,
            reviewed=True,
            created_at=clock.now(),
        )
        db.run(
            """UPDATE units SET correction_id = :correction, earlier_correction_id = NULL
            WHERE import_id = :import_id AND position = :position""",
            correction=correction_id,
            import_id=file.id,
            position=unit.position,
        )
        settling.settle(db, [unit.segment_id])
