"""Keeps a sheet's file and its rows' reservation together, wherever the process dies.

A file and a transaction cannot be committed as one. So the sheet is written under a temporary name, which is stored
with its batch, and renaming that file is the moment at which the rows go out. Whoever later finds a batch with such a
name can tell from the file's presence which side of that moment the export ended on.
"""

from pathlib import Path

from . import events, settling
from .database import Database

_UNPLACED = "SELECT id, unplaced_file FROM batches WHERE project_id = :project AND unplaced_file IS NOT NULL"


def begin(db: Database, batch_id: int, temporary: Path) -> None:
    db.change("batches", batch_id, unplaced_file=str(temporary.resolve()))


def finish(db: Database, batch_id: int) -> bool:
    """False if another process has taken the export for an interrupted one."""
    sql = "UPDATE batches SET unplaced_file = NULL WHERE id = :id AND unplaced_file IS NOT NULL"
    return bool(db.run(sql, id=batch_id))


def end_interrupted(db: Database, project_id: int) -> None:
    if not db.value(_UNPLACED, project=project_id):
        return
    with db.write():
        found = db.all(lambda id, unplaced_file: (id, Path(unplaced_file)), _UNPLACED, project=project_id)
        for batch_id, temporary in found:
            finish(db, batch_id)
            if temporary.exists():
                _give_up(db, project_id, batch_id)
    # Only once that is committed, as a missing file means that the sheet went out.
    if not db.conn.in_transaction:
        for _, temporary in found:
            temporary.unlink(missing_ok=True)


def _give_up(db: Database, project_id: int, batch_id: int) -> None:
    """The rows that had been waiting wait again, unless they hold just one person's rate. The rest are withdrawn."""
    segment_ids = db.column("SELECT segment_id FROM tasks WHERE batch_id = :batch", batch=batch_id)
    db.run(
        """UPDATE tasks SET state = 'new', channel = NULL, expires_at = NULL, batch_id = ordered_in
        WHERE batch_id = :batch AND state = 'open' AND ordered_in IN (
            SELECT id FROM batches WHERE for_sheet OR (SELECT translator IS NULL FROM batches WHERE id = :batch)
        )""",
        batch=batch_id,
    )
    sql = """UPDATE tasks SET state = 'withdrawn', channel = NULL, expires_at = NULL
        WHERE batch_id = :batch AND state = 'open'"""
    db.run(sql, batch=batch_id)
    settling.settle(db, segment_ids)
    events.record(db, project_id, "notice", f"The export of batch {batch_id} ended with no file, so it holds nothing.")
