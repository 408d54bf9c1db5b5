"""The stop rules."""

from ..store import events, projects, rounds, segments, task_changes
from ..store.database import Database
from ..store.projects import Project
from ..wording import counted
from .forecast import Point, has_plateaued
from .work import budget

# Scores on a dev set that has since grown or shrunk by more than this are not on the same curve.
COMPARABLE_DEV_CHANGE = 0.1


def comparable_points(db: Database, project: Project) -> list[Point]:
    rows = rounds.points(db, project.id)
    return [
        Point(row.words, row.dev_chrf, (row.dev_low, row.dev_high))
        for row in rows
        if abs(row.dev_segments / rows[-1].dev_segments - 1) <= COMPARABLE_DEV_CHANGE
    ]


def rule_reached(db: Database, project: Project, finished_rounds: int) -> str | None:
    settings, points = project.settings, comparable_points(db, project)
    if settings.rounds is not None and finished_rounds >= settings.rounds:
        return f"It has done its {counted(settings.rounds, 'round')}. Raise `rounds` to go on."
    if settings.target_chrf and points and points[-1].chrf >= settings.target_chrf:
        return f"Dev chrF++ has reached the target of {settings.target_chrf:g}. Raise `target_chrf` to go on."
    if settings.plateau_rounds and has_plateaued(points, settings.plateau_rounds, settings.plateau_gain):
        last = f"the last {counted(settings.plateau_rounds, 'round')} gained under {settings.plateau_gain:g}"
        return f"It is on a plateau: {last}. Unset `plateau_rounds` to go on."
    return None


def why_nothing_was_picked(db: Database, project: Project) -> str:
    free, ledger = segments.size(db, project.id, "pool", "free"), budget.ledger(db, project)
    if not free.segments:
        return "The pool has run out. Add more text to go on."
    left, rest = ledger.affordable(), f"the {counted(free.segments, 'segment')} left in the pool"
    if not left.allows(free.segments, free.words) or not ledger.covers("translate", free.words, None):
        return f"The budget is spent: it covers none of {rest} that can be picked. Raise it to go on."
    return f"The pool has run out: {rest} are junk, near-duplicates or larger than a round. Add more text to go on."


def finish(db: Database, project: Project, reason: str) -> None:
    """Published tasks of finished rounds stay open, and their answers are still stored."""
    with db.write():
        task_changes.recall_reserve(db, project.id)
        projects.update(db, project.id, state="finished", reason=reason)
        events.record(db, project.id, "finished", f"The project has stopped. {reason}")
