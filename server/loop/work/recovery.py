"""Tasks that this project sent out and has no record of, because its workspace was restored from an older backup.

A uid is signed. So a stray can be taken back with its role, and no task that
somebody else has put into Label Studio or into a sheet can pass for one.
"""

from collections import Counter
from collections.abc import Iterable

from ....integration.studio.records import OutgoingTask
from ... import clock
from ...store import events, segments, tasks
from ...store.database import Database, Row
from ...store.projects import Project
from ...text import digest, normalize
from ...wording import counted
from . import budget
from .uids import nature_of

UNMATCHED_REVIEWS = "Label Studio has reviews of translations that are not here. Import the returned sheets again."


def take_back(db: Database, project: Project, seen: Iterable[OutgoingTask], channel: str) -> None:
    """Record those of the tasks that are strays."""
    with db.write():
        strays = [
            (task, nature)
            for task in {task.uid: task for task in seen}.values()
            if tasks.by_uid(db, project.id, task.uid) is None
            and (nature := nature_of(project, task.uid, normalize(task.source)))
        ]
        if not strays:
            return
        # What has been picked since was picked without them, and would be paid for twice or overrun the budget.
        tasks.recall(db, project.id, "channel IS NULL AND kind = 'translate' AND role = 'labeled'")
        batch_id = db.add("batches", project_id=project.id, created_at=clock.now(), purpose="recovered")
        expires_at = clock.from_now(days=project.settings.offline_days) if channel == "sheet" else None
        shared = {"batch_id": batch_id, "channel": channel, "expires_at": expires_at}
        states = Counter(_add(db, project, task, *nature, shared) for task, nature in strays)
        if taken := states["open"] + states["withdrawn"]:
            message = f"Took back {counted(taken, 'task')} that went out after this workspace was backed up."
            if late := states["withdrawn"]:
                message += f" Translated already or over the budget: {late:,}. An answer is paid if the budget allows."
            events.record(db, project.id, "notice", message)
        else:
            db.run("DELETE FROM batches WHERE id = :id", id=batch_id)
        if states[None]:
            events.record(db, project.id, "notice", UNMATCHED_REVIEWS, once=UNMATCHED_REVIEWS)


def look_for_reviews_again(db: Database, project: Project) -> None:
    """After a sheet has come back, which may hold what a stray review was of."""
    db.run(
        """UPDATE studio_links SET cursor = NULL WHERE project_id = :project AND screen = 'review'
        AND EXISTS (SELECT 1 FROM events WHERE project_id = :project AND once = :unmatched)""",
        project=project.id,
        unmatched=UNMATCHED_REVIEWS,
    )


def _add(db: Database, project: Project, task: OutgoingTask, kind: str, role: str, shared: Row) -> str | None:
    """Returns its state, or None for a review of a translation that is not here."""
    segments.make(db, project.id, [source := normalize(task.source)])  # its import may be newer than the backup too
    sql = "SELECT * FROM segments WHERE project_id = :project AND digest = :digest"
    [segment] = db.rows(sql, project=project.id, digest=digest(source))
    reviews_id = _reviewed(db, segment["id"], task.draft or "") if kind == "review" else None
    if kind == "review" and reviews_id is None:
        return None
    if role != "labeled" and (segment["trained"] or segment["role"] not in (None, "pool", role)):
        role = segment["role"] if segment["role"] in ("dev", "test") else "labeled"
    elif role != "labeled" and segment["role"] != role:
        db.change("segments", segment["id"], bought_as=role)
    what = {"segment_id": segment["id"], "kind": kind, "reviews_id": reviews_id}
    tasks.recall(db, project.id, "segment_id = :segment_id AND kind = :kind AND reviews_id IS :reviews_id", **what)
    cost = {"words": segment["words"], "price": budget.price(project.settings, kind, segment["words"])}
    is_done = kind == "translate" and shared["channel"] == "sheet" and segment["state"] == "translated"
    state = "open" if not is_done and budget.ledger(db, project).covers(kind, *cost.values()) else "withdrawn"
    more = {"uid": task.uid, "role": role, "state": state, "draft": task.draft or None, "created_at": clock.now()}
    db.add("tasks", project_id=project.id, **shared, **what, **cost, **more)
    segments.settle(db, [segment["id"]])
    return state


def _reviewed(db: Database, segment_id: int, shown: str) -> int | None:
    """The oldest version with the text that the reviewer saw, and if possible with no review out yet."""
    versions = db.rows(
        """SELECT id, text FROM translations t WHERE segment_id = :id AND task_id IS NOT NULL ORDER BY EXISTS (
            SELECT 1 FROM tasks WHERE segment_id = :id AND reviews_id = t.id AND channel IS NOT NULL
        ), id""",
        id=segment_id,
    )
    return next((version["id"] for version in versions if normalize(version["text"]) == normalize(shown)), None)
