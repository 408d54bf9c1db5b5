"""Makes tasks. Every new task is made here, so this is where the budget is kept."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ... import clock
from ...store import projects, segments
from ...store.database import Database
from ...store.projects import Project
from . import budget, uids

_KINDS = {"review": "review", "second": "second"}


@dataclass(frozen=True)
class Order:
    segment_id: int
    role: str = "labeled"
    rank: int | None = None
    score: float | None = None
    draft: str | None = None
    draft_checkpoint_id: int | None = None
    comment: str = ""
    reviews_id: int | None = None


def order(
    db: Database,
    project: Project,
    purpose: str,
    orders: Sequence[Order],
    *,
    round_id: int | None = None,
    selection: dict[str, Any] | None = None,
) -> list[int]:
    """Make a batch of those orders that the budget covers and whose segments are still free. Returns the tasks' ids."""
    kind = _KINDS.get(purpose, "translate")
    with db.write():
        project = projects.by_id(db, project.id)  # the budget may have changed while the model was selecting
        ledger, covered = budget.ledger(db, project), []
        for wanted in orders:
            segment = db.rows("SELECT text, words, role, state FROM segments WHERE id = :id", id=wanted.segment_id)[0]
            cost = budget.price(project.settings, kind, segment["words"])
            is_free = segment["state"] == "free" and segment["role"] == wanted.role.replace("labeled", "pool")
            if (is_free or kind != "translate") and ledger.covers(kind, segment["words"], cost):
                ledger.promise(kind, segment["words"], cost)
                uid = uids.new_uid(project, kind, wanted.role, segment["text"])
                covered.append({**asdict(wanted), "uid": uid, "words": segment["words"], "price": cost})
        if not covered:
            return []
        shared = {"project_id": project.id, "created_at": clock.now()}
        batch_id = db.add("batches", **shared, purpose=purpose, held=purpose == "reserve", selection=selection)
        shared |= {"batch_id": batch_id, "round_id": round_id, "kind": kind}
        if purpose == "offline":  # claimed from the start, or the server could publish it before the sheet is written
            shared |= {"channel": "sheet", "expires_at": clock.from_now(days=project.settings.offline_days)}
        db.table("tasks").insert_all({**task, **shared} for task in covered)
        segments.settle(db, [task["segment_id"] for task in covered])
        budget.warn_if_nearly_spent(db, project)
        return db.column("SELECT id FROM tasks WHERE batch_id = :batch ORDER BY id", batch=batch_id)


def in_share(project: Project, purpose: str, segment_id: int, share: float) -> bool:
    """A seeded draw, so that asking again gives the same answer."""
    return random.Random(f"{project.settings.seed} {purpose} {segment_id}").random() < share
