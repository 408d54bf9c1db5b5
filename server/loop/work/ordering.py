"""Makes tasks. Every new task is made here, so this is where the budget is kept."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from ... import clock
from ...store import batches, projects, segments, task_changes, tasks
from ...store.batches import Purpose, SelectionSummary
from ...store.database import Database
from ...store.projects import Project
from ...store.task_changes import NewTask
from ...store.tasks import Task
from . import budget, uids

_KINDS: dict[Purpose, tasks.Kind] = {"review": "review", "second": "second"}


@dataclass(frozen=True)
class Order:
    segment_id: int
    role: tasks.Role = "labeled"
    rank: int | None = None
    score: float | None = None
    draft: str | None = None
    draft_checkpoint_id: int | None = None
    comment: str = ""
    reviews_id: int | None = None


def order(
    db: Database,
    project: Project,
    purpose: Purpose,
    orders: Sequence[Order],
    *,
    round_id: int | None = None,
    selection: SelectionSummary | None = None,
) -> list[Task]:
    """Make a batch of those orders that the budget covers and whose segments are still free."""
    kind = _KINDS.get(purpose, "translate")
    with db.write():
        project = projects.by_id(db, project.id)  # the budget may have changed while the model was selecting
        ledger, covered = budget.ledger(db, project), []
        for wanted in orders:
            segment = segments.by_id(db, wanted.segment_id)
            cost = budget.price(project.settings, kind, segment.words)
            is_free = segment.state == "free" and segment.role == wanted.role.replace("labeled", "pool")
            if (is_free or kind != "translate") and ledger.covers(kind, segment.words, cost):
                ledger.promise(kind, segment.words, cost)
                uid = uids.new_uid(project, kind, wanted.role, segment.text, segment.variant)
                covered.append(
                    NewTask(uid, kind=kind, words=segment.words, price=cost, round_id=round_id, **asdict(wanted))
                )
        if not covered:
            return []
        if purpose == "offline":  # claimed from the start, or the server could publish it before the sheet is written
            expires_at = clock.from_now(days=project.settings.offline_days)
            covered = [replace(task, channel="sheet", expires_at=expires_at) for task in covered]
        batch_id = batches.add(db, project.id, purpose, selection)
        task_changes.add(db, project.id, batch_id, covered)
        budget.warn_if_nearly_spent(db, project)
        return tasks.of_batch(db, project.id, batch_id)


def in_share(project: Project, purpose: str, segment_id: int, share: float) -> bool:
    """A seeded draw, so that asking again gives the same answer."""
    return random.Random(f"{project.settings.seed} {purpose} {segment_id}").random() < share
