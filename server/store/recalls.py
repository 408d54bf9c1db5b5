"""Takes back tasks that are not done. Each time, an event says which and why.

A sheet cannot be taken out of its translator's hands, so its rows end only by `expire` and `cancel`. A task in Label
Studio is recalled: it keeps its money until it is known to be gone from there, and an answer that came first is paid.
"""

from collections.abc import Iterable

from .. import clock
from ..wording import counted, ranges
from . import events, exporting, segments, task_changes, tasks
from .database import Database
from .tasks import Task

_NEEDLESS = """EXISTS (SELECT 1 FROM segments s WHERE s.id = segment_id AND (
        s.role IS NOT replace(tasks.role, 'labeled', 'pool')
        OR (tasks.kind = 'translate' AND NOT EXISTS (
            SELECT 1 FROM units JOIN imports i ON i.id = import_id
            WHERE units.segment_id = s.id AND i.state = 'active' AND i.role != 'memory'
        ) AND (SELECT purpose FROM batches WHERE id = batch_id) != 'recovered')
        OR (tasks.kind = 'translate' AND s.state IN ('translated', 'matched'))
    )) OR (kind = 'review' AND NOT EXISTS (
        SELECT 1 FROM standing_translations t
        WHERE t.id = reviews_id AND t.status IN ('accepted', 'suspect') AND NOT t.reviewed
    ))"""
_IN_A_SHEET = "(state = 'open' AND channel IS 'sheet')"


def recall(db: Database, listed: Iterable[Task], why: str) -> None:
    """Take back those that are not in a sheet."""
    listed = [task for task in listed if task.is_out and not task.recalled and not task.is_in_sheet]
    _take_back(db, listed, why)


def cancel(db: Database, listed: Iterable[Task], why: str = "the batch was cancelled") -> None:
    """Take back tasks that a lead has named, a sheet's rows included."""
    listed = list(listed)
    with db.write():
        task_changes.set_expiry(db, (task for task in listed if task.channel == "sheet"), clock.now())
        _take_back(db, [task for task in listed if task.is_out and not task.recalled], why)


def expire(db: Database, project_id: int) -> None:
    """Do what the clock has made due: end the exports that were cut short, and the sheets that are overdue."""
    exporting.end_interrupted(db, project_id)
    overdue = "expires_at <= :now"
    if tasks.out_where(db, project_id, overdue, now=clock.now()):
        with db.write():
            _take_back(db, tasks.out_where(db, project_id, overdue, now=clock.now()), "the sheet has expired")


def recall_reserve(db: Database, project_id: int) -> None:
    """Take back what was picked for a round that will not come."""
    unused = "batch_id IN (SELECT id FROM batches WHERE purpose = 'reserve') AND round_id IS NULL"
    recall(db, tasks.out_where(db, project_id, unused), "no round follows")


def recall_needless(db: Database, project_id: int) -> None:
    """Take back the tasks whose segment has left the project or its role, or got a translation elsewhere."""
    with db.write():
        needless = tasks.out_where(db, project_id, f"NOT {_IN_A_SHEET} AND NOT recalled AND ({_NEEDLESS})")
        recall(db, needless, "the text has left the project, or needs no more work")
        if spare := segments.bought_in_vain(db, project_id):
            unsent = (task for task in tasks.unclaimed(db, project_id) if task.segment_id in spare)
            recall(db, unsent, "the project has its own dev or test set")
            segments.return_to_pool(db, spare)


def needless_rows(db: Database, project_id: int) -> list[Task]:
    """The rows of sheets that would be recalled, if they could be."""
    return tasks.out_where(db, project_id, f"{_IN_A_SHEET} AND ({_NEEDLESS})")


def _take_back(db: Database, listed: list[Task], why: str) -> None:
    if not listed:
        return
    with db.write():
        task_changes.mark_recalled(db, (task for task in listed if task.channel == "studio"))
        task_changes.withdraw(db, (task for task in listed if task.channel != "studio"))
        size = f"{counted(len(listed), 'task')} ({counted(sum(task.words for task in listed), 'word')})"
        numbers = ranges(sorted({task.batch_id for task in listed}))
        events.record(db, listed[0].project_id, "notice", f"Took back {size} of batch {numbers}, as {why}.")
