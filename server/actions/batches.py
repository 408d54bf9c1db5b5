"""Cancelling a batch, giving it more time, and paying for late work."""

from pydantic import BaseModel, Field

from .. import clock
from ..errors import Conflict, RiffleError
from ..loop.work import paying
from ..store import batches, events, links, projects, recalls, segments, task_changes, tasks
from ..store.database import Database
from ..store.projects import Project
from ..store.tasks import Task
from ..wording import counted
from .effects import Effects, watching

MOST_DAYS = 3650


class BatchChange(BaseModel):
    batch_id: int
    tasks: int = Field(description="Those that were cancelled, or that are out after an extension.")
    words: int
    lost: int = Field(default=0, description="Expired rows that stay so: out elsewhere, done, or over the budget.")
    expires_at: str | None = None
    effects: Effects


class Payment(BaseModel):
    paid: int = Field(description="Late answers that are paid now.")
    unpaid: int = Field(description="Those that the budget still does not cover.")
    effects: Effects


def cancel(db: Database, project: Project, batch_id: int, *, dry_run: bool = False) -> BatchChange:
    """Free the money and the sentences of what is not back. An answer that still comes is late work."""
    with watching(db, project, dry_run=dry_run) as effects:
        listed = tasks.of_batch(db, project.id, batches.by_id(db, project, batch_id).id)
        if not (out := [task for task in listed if task.is_out and not task.recalled]):
            raise Conflict(f"Nothing of batch {batch_id} is out, so there is nothing to cancel.")
        recalls.cancel(db, listed)
        recalls.recall_needless(db, project.id)
    return BatchChange(batch_id=batch_id, tasks=len(out), words=sum(task.words for task in out), effects=effects)


def extend(
    db: Database, project: Project, batch_id: int, days: float | None = None, *, dry_run: bool = False
) -> BatchChange:
    """Reserve a sheet until `days` from now. Rows that had expired go out again if they are still wanted and free."""
    if days is not None and not 0 < days <= MOST_DAYS:
        raise RiffleError(f"Give a number of days above 0, and at most {MOST_DAYS:,}.")
    with watching(db, project, dry_run=dry_run) as effects:
        project = projects.by_id(db, project.id)
        project.check_not_archived()
        if not batches.by_id(db, project, batch_id).is_sheet:
            raise Conflict(f"Batch {batch_id} did not go out as a sheet, and only sheets expire.")
        if (link := links.of_batch(db, batch_id)) and link.revoked_at:
            raise Conflict(f"Batch {batch_id} went out on link {link.id}, which is revoked. Make a new link.")
        rows = [task for task in tasks.of_batch(db, project.id, batch_id) if task.channel == "sheet"]
        expires_at = clock.from_now(days=days or project.settings.offline_days)
        present = link.expires_at if link else max((task.expires_at or "" for task in rows if task.is_out), default="")
        if present > expires_at:
            raise Conflict(f"Batch {batch_id} is reserved until {present[:10]} already. Give more days, or cancel it.")
        task_changes.set_expiry(db, rows, expires_at)
        lapsed = [task for task in rows if task.state == "withdrawn"]
        back = [task for task in lapsed if _is_wanted(db, task) and paying.reopen(db, project, task)]
        out = [task for task in rows if task.is_out] + back
        if not out and not link:  # A link with nothing left to do still takes edits.
            why = "they are not needed, out in another batch or over the budget" if lapsed else "all are back"
            raise Conflict(f"No row of batch {batch_id} can be reserved: {why}.")
        message = f"Batch {batch_id} is reserved until {expires_at[:10]}, with {counted(len(out), 'row')} out."
        events.record(db, project.id, "notice", message)
    size = {"tasks": len(out), "words": sum(task.words for task in out), "lost": len(lapsed) - len(back)}
    return BatchChange(batch_id=batch_id, **size, expires_at=expires_at, effects=effects)


def pay_unpaid(db: Database, project: Project, batch_id: int | None = None, *, dry_run: bool = False) -> Payment:
    """Pay for late work, the earliest first, as far as the free budget goes."""
    with watching(db, project, dry_run=dry_run) as effects:
        project, unpaid = projects.by_id(db, project.id), tasks.unpaid(db, project.id)
        if batch_id is not None:
            batch = batches.by_id(db, project, batch_id)
            unpaid = [task for task in unpaid if task.batch_id == batch.id]
        left = paying.pay_unpaid(db, project, sorted(unpaid, key=lambda task: task.answered_at or ""))
    return Payment(paid=len(unpaid) - len(left), unpaid=len(left), effects=effects)


def _is_wanted(db: Database, task: Task) -> bool:
    segment = segments.by_id(db, task.segment_id)
    return segment.role == task.role.replace("labeled", "pool") and (task.kind == "second" or segment.state == "free")
