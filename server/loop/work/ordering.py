"""Makes tasks. Every new task is made here, so this is where the budget is kept."""

import random
from collections.abc import Sequence
from dataclasses import asdict, dataclass

from ...store import batches, held_out, projects, segments, task_changes, tasks
from ...store.batches import Purpose, SelectionSummary
from ...store.database import Database
from ...store.projects import Project
from ...store.segments import Segment
from ...store.task_changes import NewTask
from ...store.tasks import Task
from ...translation import near_drafts
from . import budget, paying, uids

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
    is_held_out: bool = False
    returned_in: int | None = None


def order(
    db: Database,
    project: Project,
    purpose: Purpose,
    orders: Sequence[Order],
    *,
    round_id: int | None = None,
    selection: SelectionSummary | None = None,
    translator: str | None = None,
    for_sheet: bool = False,
) -> list[Task]:
    """Make a batch of those orders that the budget covers and whose segments are still free.

    Anyone can take a task in Label Studio, so only a batch `for_sheet` is held at the rate of its `translator`.
    """
    kind, states = _KINDS.get(purpose, "translate"), ("free", "set_aside") if purpose == "finish" else ("free",)
    with db.write():
        project = projects.by_id(db, project.id)  # the budget may have changed while the model was selecting
        if project.archived_at:
            return []
        ledger, usual, covered = budget.ledger(db, project), budget.usual_rate(project.settings, kind), []
        shares = _rate_shares(db, project, orders) if kind == "translate" else {}
        for wanted in orders:
            segment = segments.by_id(db, wanted.segment_id)
            is_free = segment.state in states or (purpose == "redo" and _awaits_only_a_second(db, project, segment))
            if kind == "translate" and not (is_free and segment.role == wanted.role.replace("labeled", "pool")):
                continue
            redone = tasks.sent_back(db, project.id, segment.id) if kind == "translate" else None
            share = redone.rate_share if redone else shares.get(segment.id, 1.0)
            held = paying.hold(ledger, kind, segment.words, usual, translator if for_sheet else None, redone, share)
            if ledger.covers(kind, *held):
                ledger.promise(kind, *held)
                covered.append(
                    NewTask(
                        uids.new_uid(project, kind, wanted.role, segment.text, segment.variant, redo=bool(redone)),
                        kind=kind,
                        words=segment.words,
                        price=held.money,
                        usual_rate=usual,
                        rate_share=share,
                        redoes_id=redone.id if redone else None,
                        round_id=round_id,
                        **{name: value for name, value in asdict(wanted).items() if name != "is_held_out"},
                    )
                )
        if not covered:
            return []
        batch_id = batches.add(db, project.id, purpose, selection, translator=translator, for_sheet=for_sheet)
        task_changes.add(db, project.id, batch_id, covered)
        drawn = {each.segment_id for each in orders if each.is_held_out}
        held_out.add(db, project.id, (task.segment_id for task in covered if task.segment_id in drawn))
        # One that was drawn for a task that came to nothing may go out again with the model's draft.
        held_out.release(db, {task.segment_id for task in covered if task.draft_checkpoint_id} - drawn)
        budget.warn_if_nearly_spent(db, project)
        return tasks.of_batch(db, project.id, batch_id)


def _awaits_only_a_second(db: Database, project: Project, segment: Segment) -> bool:
    """A second translation that is still out must not keep a verdict from the first translator."""
    out = {task.kind for task in tasks.of_segment(db, project.id, segment.id) if task.is_out}
    return segment.state == "taken" and out - {"review"} == {"second"}


def _rate_shares(db: Database, project: Project, orders: Sequence[Order]) -> dict[int, float]:
    """By segment, what `match_rates` leaves of the rate. Dev and test tasks are shown no match, and earn all of it."""
    card = project.settings.match_rates
    ids = [each.segment_id for each in orders if card and each.role == "labeled"]
    return {
        segment_id: card[max(reached)]
        for segment_id, matches in zip(ids, near_drafts.of_segments(db, project, ids), strict=True)
        if matches and (reached := [least for least in card if least <= matches[0].percent])
    }


def in_share(project: Project, purpose: str, segment_id: int, share: float) -> bool:
    """A seeded draw, so that asking again gives the same answer."""
    return random.Random(f"{project.settings.seed} {purpose} {segment_id}").random() < share
