"""Recovers tasks that this project sent out and has no record of, as its workspace was restored from an older backup.

A uid is signed. So such a task can be recorded again with its role, and no task that somebody else has put into
Label Studio or into a sheet can pass for one.
"""

from collections import Counter
from collections.abc import Iterable

from ....integration.studio.records import OutgoingTask
from ... import clock
from ...store import batches, events, recalls, segments, studio_links, task_changes, tasks, versions
from ...store.database import Database
from ...store.projects import Project
from ...store.task_changes import NewTask
from ...store.tasks import Channel, Kind, Role, State, Task
from ...text import normalize
from ...wording import counted
from . import budget, paying
from .uids import is_redo, kind_and_role, variant_of

UNMATCHED_REVIEWS = "Label Studio has reviews of translations that are not here. Import the returned sheets again."
_RESTORED = "work that went out after the backup comes first"


def recover(db: Database, project: Project, seen: Iterable[OutgoingTask], channel: Channel) -> None:
    """Record those of the tasks that are this project's, and unknown to it."""
    by_uid = {task.uid: task for task in seen}
    with db.write():
        if channel == "sheet":
            _mark_sent(db, project, [task for task in tasks.unclaimed(db, project.id) if task.uid in by_uid])
        unrecorded = [
            (task, signed)
            for task in by_uid.values()
            if tasks.by_uid(db, project.id, task.uid) is None
            and (signed := kind_and_role(project, task.uid, normalize(task.source)))
        ]
        if not unrecorded:
            return
        # What has been picked since was picked without them, and would be paid for twice or overrun the budget.
        picked = tasks.unclaimed(db, project.id)
        recalls.recall(db, (task for task in picked if (task.kind, task.role) == ("translate", "labeled")), _RESTORED)
        batch_id = batches.add(db, project.id, "recovered")
        states = Counter(_add(db, project, task, *signed, channel, batch_id) for task, signed in unrecorded)
        batches.delete_empty(db, batch_id)
        if taken := states["open"] + states["withdrawn"]:
            message = f"Took back {counted(taken, 'task')} that went out after this workspace was backed up."
            if late := states["withdrawn"]:
                message += f" Translated already or over the budget: {late:,}. An answer is paid if the budget allows."
            events.record(db, project.id, "notice", message)
        if states[None]:
            events.record(db, project.id, "notice", UNMATCHED_REVIEWS, once=UNMATCHED_REVIEWS)


def look_for_reviews_again(db: Database, project: Project) -> None:
    """Call it after a sheet has come back, which may hold the translation that a recovered review was of."""
    if events.was_recorded(db, project.id, UNMATCHED_REVIEWS):
        studio_links.set_cursor(db, project.id, "review", None)


def _mark_sent(db: Database, project: Project, waiting: list[Task]) -> None:
    """They were still waiting at the backup, and have gone out in a sheet since."""
    if not waiting:
        return
    batch_id, expires_at = batches.add(db, project.id, "recovered"), clock.from_now(days=project.settings.offline_days)
    for task in waiting:
        # One that is meant for a person stays in the batch which says so.
        task_changes.put_in_sheet(db, [task], task.batch_id if task.sheet_for else batch_id, expires_at)
    batches.delete_empty(db, batch_id)


def _add(
    db: Database, project: Project, task: OutgoingTask, kind: Kind, role: Role, channel: Channel, batch_id: int
) -> State | None:
    """Returns its state, or None for a review of a translation that is not here."""
    # Its file may be newer than the backup too.
    segment = segments.with_variant(db, project.id, task.source, variant_of(task.uid))
    reviews_id = _reviewed(db, segment.id, task.draft or "") if kind == "review" else None
    if kind == "review" and reviews_id is None:
        return None
    if role != "labeled" and (segment.trained or segment.role not in (None, "pool", role)):
        role = segment.role if segment.role in ("dev", "test") else "labeled"
    elif role != "labeled" and segment.role != role:
        segments.buy_as(db, segment.id, role)
    others = [k for k in tasks.of_segment(db, project.id, segment.id) if (k.kind, k.reviews_id) == (kind, reviews_id)]
    recalls.recall(db, others, _RESTORED)
    ledger, usual = budget.ledger(db, project), budget.usual_rate(project.settings, kind)
    redone = _send_back_again(db, project, segment.id, task.draft or "") if is_redo(task.uid) else None
    share = redone.rate_share if redone else 1.0
    held = paying.hold(ledger, kind, segment.words, usual, None, redone, share)
    is_done = kind == "translate" and channel == "sheet" and segments.by_id(db, segment.id).state == "translated"
    is_needed = not is_done and not any(other.is_in_sheet for other in others)
    state = "open" if is_needed and ledger.covers(kind, *held) else "withdrawn"
    new = NewTask(
        *(task.uid, segment.id, kind, role, segment.words, held.money, usual),
        rate_share=share,
        redoes_id=redone.id if redone else None,
        state=state,
        channel=channel,
        expires_at=clock.from_now(days=project.settings.offline_days) if channel == "sheet" else None,
        draft=task.draft or None,
        reviews_id=reviews_id,
    )
    task_changes.add(db, project.id, batch_id, [new])
    return state


def _send_back_again(db: Database, project: Project, segment_id: int, draft: str) -> Task | None:
    """Repeat the verdict, which is newer than the backup. Returns the task that was paid for the work."""
    if rejected_id := _reviewed(db, segment_id, draft):
        versions.reject(db, versions.by_id(db, project, rejected_id))
    paid = [task for task in tasks.of_segment(db, project.id, segment_id) if task.paid and task.kind == "translate"]
    return tasks.sent_back(db, project.id, segment_id) or (paid[-1] if paid else None)


def _reviewed(db: Database, segment_id: int, shown: str) -> int | None:
    """The oldest version with the text that the reviewer saw, and if possible with no review out yet."""
    answers = versions.answers_to(db, segment_id)
    return next((version.id for version in answers if normalize(version.target) == normalize(shown)), None)
