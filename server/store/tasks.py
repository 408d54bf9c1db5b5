"""Tasks: one paid attempt each, on its way to a translator and back."""

import json
from collections.abc import Iterable
from typing import Any

from .. import clock
from . import segments
from .database import Database, Row

OUT = "state IN ('new', 'open')"
"""SQL for a task that may still be answered, and so counts against the budget."""


def where(db: Database, project_id: int, condition: str, **parameters: Any) -> list[Row]:
    """The project's tasks that meet the condition, oldest first, each with its `source`."""
    return db.rows(
        f"""SELECT *, (SELECT text FROM segments WHERE id = segment_id) AS source FROM tasks
        WHERE project_id = :project AND ({condition}) ORDER BY id""",
        project=project_id,
        **parameters,
    )


def by_uid(db: Database, project_id: int, uid: str) -> Row | None:
    return next(iter(where(db, project_id, "uid = :uid", uid=uid)), None)


def change(db: Database, tasks: Iterable[Row], only_if: str = "1", **values: Any) -> None:
    """Set columns on those of the tasks that still meet `only_if`."""
    tasks = list(tasks)
    if not tasks:
        return
    with db.write():
        db.run(
            f"""UPDATE tasks SET {", ".join(f"{name} = :{name}" for name in values)}
            WHERE id IN (SELECT value FROM json_each(:ids)) AND {only_if}""",
            ids=json.dumps([task["id"] for task in tasks]),
            **values,
        )
        if "state" in values:
            segments.settle(db, [task["segment_id"] for task in tasks])


def recall(db: Database, project_id: int, condition: str, **parameters: Any) -> int:
    """Take back unanswered tasks. One in Label Studio stays out until it is known to be gone from there."""
    with db.write():
        tasks = where(db, project_id, f"{OUT} AND ({condition})", **parameters)
        change(db, tasks, "channel IS 'studio'", recalled=True)
        change(db, tasks, "channel IS NOT 'studio'", state="withdrawn")
    return len(tasks)


def recall_needless(db: Database, project_id: int) -> None:
    """Take back the tasks whose segment has left the project or its role, or got a translation elsewhere."""
    recall(
        db,
        project_id,
        """EXISTS (SELECT 1 FROM segments s WHERE s.id = segment_id AND (
            s.role IS NOT replace(tasks.role, 'labeled', 'pool')
            OR (tasks.kind = 'translate' AND s.state = 'translated')
        )) OR (kind = 'review' AND NOT EXISTS (
            SELECT 1 FROM standing_translations t
            WHERE t.id = reviews_id AND t.status IN ('accepted', 'suspect') AND NOT t.reviewed
        ))""",
    )


def expire(db: Database, project_id: int) -> None:
    """Return to the pool the rows of sheets that did not come back in time."""
    change(db, where(db, project_id, f"{OUT} AND expires_at <= :now", now=clock.now()), OUT, state="withdrawn")
