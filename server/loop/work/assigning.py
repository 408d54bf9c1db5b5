"""Who may not do a task, because it is there to check their own work or their own verdict."""

from typing import NamedTuple

from ...store import tasks, versions
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...text import same_person

SECOND = "This is a second translation, for anyone but {}."


class Bar(NamedTuple):
    person: str
    reason: str
    """A sentence that anyone may be shown."""


def bars(db: Database, project: Project, task: Task) -> list[Bar]:
    if task.kind == "review":
        people = [versions.by_id(db, project, task.reviews_id).translator]
        reason = "This needs a reviewer other than {}."
    elif task.kind == "second":  # Whoever did the first is barred even after it was sent back.
        firsts = tasks.of_segment(db, project.id, task.segment_id)
        people, reason = [each.translator for each in firsts if each.kind == "translate" and each.done], SECOND
    elif task.returned_in:
        people = [tasks.by_ids(db, project.id, [task.returned_in])[0].translator]
        reason = "This is not for {}, who sent it back."
    else:
        return []
    return [Bar(person, reason.format(person)) for person in people if person]


def refusal(db: Database, project: Project, task: Task, person: str | None) -> str | None:
    """Why this person's answer to the task would not count, if it would not."""
    return next((bar.reason for bar in bars(db, project, task) if same_person(bar.person, person)), None)
