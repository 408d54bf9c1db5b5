"""A lead's verdict on a segment's present text: a correction of it, or a request to have it translated again."""

from collections.abc import Collection, Iterable

from .. import clock
from . import settling
from .database import LISTED, SPACES, Database, listed
from .units import StoredUnit


def correct(
    db: Database, project_id: int, segment_id: int, role: str, units: Iterable[StoredUnit], text: str, author: str
) -> None:
    """The correction comes before all else in `units`. Other units take it unless they have a text of their own."""
    with db.write():
        of_segment = "UPDATE translations SET status = 'replaced', replaced_by = :new WHERE segment_id = :segment"
        correction_id = db.add(
            "translations",
            project_id=project_id,
            segment_id=segment_id,
            role="labeled" if role in ("pool", "memory") else role,
            origin="correction",
            text=text,
            translator=author,
            reviewed=True,
            for_segment=True,
            created_at=clock.now(),
        )
        db.run(
            f"{of_segment} AND id != :new AND (+status = 'suspect' OR (for_segment AND +status = 'accepted'))",
            new=correction_id,
            segment=segment_id,
        )
        _attach(db, units, correction_id)
        settling.settle(db, [segment_id])


def take_back(db: Database, segment_id: int, correction_id: int, units: Iterable[StoredUnit]) -> None:
    """Answers that it replaced wait for a verdict again. Earlier corrections do not come back."""
    with db.write():
        db.run("UPDATE translations SET status = 'withdrawn' WHERE id = :id", id=correction_id)
        db.run(
            """UPDATE translations SET status = 'suspect', replaced_by = NULL
            WHERE segment_id = :segment AND replaced_by NOT NULL AND +status = 'replaced' AND NOT for_segment""",
            segment=segment_id,
        )
        _attach(db, (unit for unit in units if correction_id in (unit.correction_id, unit.earlier_correction_id)), None)
        settling.settle(db, [segment_id])


def reject_in_files(db: Database, segment_id: int, text: str) -> None:
    """Reject the text wherever a file brought it in, as one does when a delivery comes back as its next version."""
    with db.write():
        db.run(
            f"""UPDATE translations SET status = 'rejected' WHERE segment_id = :segment AND +import_id NOT NULL
            AND +status = 'accepted' AND trim(text, {SPACES}) = trim(:text, {SPACES})""",
            segment=segment_id,
            text=text,
        )
        settling.settle(db, [segment_id])


def reject_copies(db: Database, project_id: int, import_ids: Collection[int]) -> None:
    """A file's own text that was sent back stays rejected in the file's next version."""
    db.run(
        f"""UPDATE translations SET status = 'rejected' WHERE id IN (
            SELECT copy.id FROM translations t CROSS JOIN translations copy ON copy.segment_id = t.segment_id
            CROSS JOIN imports later ON later.id = copy.import_id
            WHERE t.project_id = :project AND t.status = 'rejected' AND +t.import_id = later.previous_id
            AND +copy.import_id IN {LISTED} AND copy.text = t.text
        )""",
        project=project_id,
        listed=listed(import_ids),
    )


def want(db: Database, segment_id: int) -> None:
    """Put the segment up for sale, even if it has a match or a translator has skipped it."""
    with db.write():
        sql = "UPDATE segments SET wanted_after = (SELECT coalesce(max(id), 0) FROM tasks) WHERE id = :id"
        db.run(sql, id=segment_id)
        settling.settle(db, [segment_id])


def _attach(db: Database, units: Iterable[StoredUnit], correction_id: int | None) -> None:
    sql = "UPDATE units SET correction_id = ?, earlier_correction_id = NULL WHERE import_id = ? AND position = ?"
    db.conn.executemany(sql, [(correction_id, unit.import_id, unit.position) for unit in units])
