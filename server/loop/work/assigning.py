"""Who may not do a task, because it is there to check their own work or their own verdict."""

from typing import NamedTuple

from ...store import tasks, versions
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...text import same_person


class Bar(NamedTuple):
    person: str
    reason: str
    """A sentence that anyone may be shown."""


def bar_of(db: Database, project: Project, task: Task) -> Bar | None:
    if task.kind == "review":
        person = versions.by_id(db, project, task.reviews_id).translator
        reason = f"This needs a reviewer other than {person}."
    elif task.kind == "second":
        person = first.translator if (first := versions.first_opinion(db, task.segment_id)) else None
        reason = f"This is a second translation, for anyone but {person}."
    elif task.returned_in:
        person = tasks.by_ids(db, project.id, [task.returned_in])[0].translator
        reason = f"This is not for {person}, who sent it back."
    else:
        return None
    return Bar(person, reason) if person else None


def refusal(db: Database, project: Project, task: Task, person: str | None) -> str | None:
    """Why this person's answer to the task would not count, if it would not."""
    bar = bar_of(db, project, task) if person else None
    return bar.reason if bar and same_person(bar.person, person) else None
