"""Retractions: sets of translations that are out of use until the retraction is undone."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from .. import clock
from . import settling
from .database import LISTED, SPACES, Database, listed
from .paging import Page, Paging, page_of_rows
from .versions import AUTHOR

_RETRACTIONS = """SELECT id, subject, created_at, undone_at,
    (SELECT count(*) FROM retracted WHERE retraction_id = id) AS translations
    FROM retractions WHERE project_id = :project"""
_SEGMENT_IDS = """SELECT DISTINCT segment_id FROM retracted JOIN translations ON id = translation_id
    WHERE retraction_id = :id"""


@dataclass(frozen=True)
class Retraction:
    id: int
    subject: str
    translations: int
    created_at: str
    undone_at: str | None


class RetractedPart(NamedTuple):
    translations: int
    is_all: bool
    retraction_id: int
    """The latest that holds any of them."""


def work_of_people(db: Database, project_id: int, names: Iterable[str]) -> list[int]:
    sql = f"SELECT id FROM translations t WHERE project_id = :project AND {AUTHOR} IN {LISTED}"
    return db.column(sql, project=project_id, listed=listed(names))


def work_of_imports(db: Database, import_ids: Iterable[int]) -> list[int]:
    return db.column(f"SELECT id FROM translations WHERE import_id IN {LISTED}", listed=listed(import_ids))


def work_of_batch(db: Database, project_id: int, batch_id: int) -> list[int]:
    """With reviewers' corrections of it."""
    return db.column(
        """SELECT id FROM translations WHERE project_id = :project AND task_id IN (
            SELECT id FROM tasks WHERE batch_id = :batch
            UNION SELECT r.id FROM tasks k JOIN translations t ON t.task_id = k.id
            JOIN tasks r ON r.segment_id = k.segment_id AND r.reviews_id = t.id WHERE k.batch_id = :batch
        )""",
        project=project_id,
        batch=str(batch_id),
    )


def add(db: Database, project_id: int, subject: str, version_ids: list[int]) -> tuple[int, int] | None:
    """Its id and its number of segments. None if retractions of this subject hold all of the versions already."""
    with db.write():
        if not db.value(
            """SELECT 1 FROM json_each(:listed) given WHERE NOT EXISTS (
                SELECT 1 FROM retracted JOIN retractions r ON r.id = retraction_id
                WHERE translation_id = given.value AND lower(r.subject) = lower(:subject)
            )""",
            listed=listed(version_ids),
            subject=subject,
        ):
            return None
        made = db.add("retractions", project_id=project_id, subject=subject, created_at=clock.now())
        db.add_many("retracted", ("translation_id", "retraction_id"), ((version, made) for version in version_ids))
        extend_to_copies(db, project_id)
        settling.settle(db, segment_ids := db.column(_SEGMENT_IDS, id=made))
    return made, len(segment_ids)


def extend_to_copies(db: Database, project_id: int) -> None:
    """Retracted work stays retracted in a file's later version, into which a delivery was copied or which kept it.

    A text is no such copy if somebody else wrote it too, or if a file had it before.
    """
    db.run(
        f"""INSERT OR IGNORE INTO retracted (translation_id, retraction_id) SELECT copy.id, retraction_id
        FROM retracted CROSS JOIN translations t ON t.id = translation_id LEFT JOIN imports own ON own.id = t.import_id
        CROSS JOIN translations copy ON copy.segment_id = t.segment_id AND copy.id > t.id
        CROSS JOIN imports later ON later.id = copy.import_id
        WHERE t.project_id = :project AND later.role = 'pool' AND later.previous_id NOT NULL
        AND (own.id IS NULL OR (own.name = later.name AND own.state != 'undone'))
        AND trim(copy.text, {SPACES}) = trim(t.text, {SPACES}) AND NOT EXISTS (
            SELECT 1 FROM standing_translations other WHERE other.segment_id = t.segment_id AND other.text = t.text
            AND other.status = 'accepted' AND other.id < iif(other.import_id, iif(own.id, 0, t.id), copy.id)
        )""",
        project=project_id,
    )


def undo(db: Database, retraction_id: int) -> list[int]:
    """Returns the ids of its segments."""
    with db.write():
        segment_ids = db.column(_SEGMENT_IDS, id=retraction_id)
        db.run("DELETE FROM retracted WHERE retraction_id = :id", id=retraction_id)
        db.change("retractions", retraction_id, undone_at=clock.now())
        settling.settle(db, segment_ids)
    return segment_ids


def standing(db: Database, project_id: int, retraction_id: int | None) -> Retraction | None:
    """That one, or with no id the last one, if it has not been undone."""
    sql = f"{_RETRACTIONS} AND undone_at IS NULL AND id = coalesce(:id, id) + 0 ORDER BY id DESC"
    return db.first(Retraction, sql, project=project_id, id=None if retraction_id is None else str(retraction_id))


def undone_import_in(db: Database, retraction_id: int) -> str | None:
    """The name of an undone import whose translations it holds. Copies come later, so the first translation tells."""
    return db.value(
        """SELECT i.name FROM translations t JOIN imports i ON i.id = t.import_id WHERE i.state = 'undone'
        AND t.id = (SELECT min(translation_id) FROM retracted WHERE retraction_id = :id)""",
        id=retraction_id,
    )


def of_imports(db: Database, import_ids: Iterable[int]) -> dict[int, RetractedPart]:
    """For each of the imports that has retracted translations."""
    rows = db.conn.execute(
        f"""SELECT import_id, count(DISTINCT t.id), (SELECT count(*) FROM translations WHERE import_id = t.import_id),
        max(retraction_id) FROM retracted CROSS JOIN translations t ON t.id = translation_id
        WHERE +import_id IN {LISTED} GROUP BY import_id""",
        {"listed": listed(import_ids)},
    )
    return {import_id: RetractedPart(count, count == total, last) for import_id, count, total, last in rows}


def holds_any(db: Database, version_ids: Iterable[int]) -> bool:
    return bool(db.value(f"SELECT 1 FROM retracted WHERE translation_id IN {LISTED}", listed=listed(version_ids)))


def page(db: Database, project_id: int, paging: Paging | None) -> Page[Retraction]:
    return page_of_rows(db, paging, Retraction, f"{_RETRACTIONS} ORDER BY id DESC", project=project_id)
