"""Orders all that a file still needs, whatever a strategy would pick."""

from collections.abc import Sequence

from ...errors import Conflict
from ...store import priorities, segments
from ...store.database import Database
from ...store.imports import Import
from ...store.projects import Project
from ...store.tasks import Task
from ...translation import paragraphs
from ...wording import counted
from ..context import Loop
from . import budget, completing, drafts
from .ordering import Order, order


def orders(loop: Loop, project: Project, file: Import, *, with_drafts: bool) -> list[Order]:
    """In the file's order. A segment that a translator skipped is asked for again."""
    project.check_not_archived()
    db, had = loop.db, paragraphs.finished_by_sentence(loop.db, project)
    waiting = priorities.waiting_in_file(db, file.id, "free", "set_aside")
    ids = completing.with_letters(db, (each for each in waiting if each not in had))
    if not (ids and with_drafts):
        return [Order(segment_id, rank=rank) for rank, segment_id in enumerate(ids, 1)]
    champion = loop.champion(project)
    drafted = zip(ids, drafts.of_segments(loop, project, champion, ids), strict=True)
    return [
        Order(segment_id, rank=rank, draft=text, draft_checkpoint_id=champion.id)
        for rank, (segment_id, text) in enumerate(drafted, 1)
    ]


def order_all(
    db: Database, project: Project, file: Import, wanted: Sequence[Order], translator: str | None, *, for_sheet: bool
) -> list[Task]:
    """All of them or none, so call it in a transaction. What went out since they were listed is passed over."""
    still = set(priorities.waiting_in_file(db, file.id, "free", "set_aside"))
    wanted = [each for each in wanted if each.segment_id in still]
    ordered = order(db, project, "finish", wanted, translator=translator, for_sheet=for_sheet)
    covered = sum(task.words for task in ordered)
    review = budget.review_cost(project.settings, len(ordered), covered)
    if len(ordered) < len(wanted) or (review and not budget.ledger(db, project).covers("review", covered, review)):
        words = sum(segments.by_id(db, each.segment_id).words for each in wanted)
        part = f"{covered:,} of those words" if len(ordered) < len(wanted) else "their translation but not their review"
        cost = budget.cost_of(project.settings, len(wanted), words)
        price = f", or about {budget.amount_in_words(project.settings, cost)}" if cost else ""
        raise Conflict(
            f"Finishing {file.name} takes {counted(words, 'word')}{price}, and the free budget covers {part}. "
            "Nothing was ordered. Raise the budget, or cancel a batch that is out."
        )
    return ordered


def remarks(db: Database, file: Import, batch: Sequence[Task] = ()) -> list[str]:
    """On what the file still lacks, and a batch does not hold."""
    held = {task.segment_id for task in batch}
    taken, matched = (len(set(priorities.waiting_in_file(db, file.id, state)) - held) for state in ("taken", "matched"))
    in_sets = priorities.count_in_sets(db, file.id)
    return [
        *[f"Ordered earlier and not back, or waiting as suspect: {counted(taken, 'segment')}."] * bool(taken),
        *[f"Not bought, but matched and marked to check: {counted(matched, 'segment')}. `buy_matches` buys those too."]
        * bool(matched),
        *[
            f"Not bought, as they belong to the dev or test set: {counted(in_sets, 'segment')}. "
            "If that set's file is retracted, undo its import to free them."
        ]
        * bool(in_sets),
    ]


def why_nothing(db: Database, file: Import) -> str:
    return " ".join([f"{file.name} has nothing left to order.", *remarks(db, file)])
