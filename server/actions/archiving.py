"""Putting a project away when its work is over, and taking it out again. Nothing is deleted."""

from .. import clock
from ..errors import Conflict
from ..loop.work import reviews
from ..store import events, projects, recalls, task_changes, tasks
from ..store.database import Database
from ..store.projects import Project


def archive(db: Database, project: Project) -> None:
    """Stop the rounds, and cancel the work that is out. An answer that still comes is late work."""
    with db.write():
        project = projects.by_id(db, project.id)
        if project.archived_at:
            raise Conflict(f"{project.name} is archived already.")
        recalls.cancel(db, tasks.out(db, project.id), "the project was archived")
        task_changes.end_sheets(db, project.id)
        projects.close_requests(db, projects.request_ids(db, project.id, "train"))
        if project.state == "running":
            projects.update(db, project.id, state="paused", reason="")
        projects.update(db, project.id, archived_at=clock.now())
        events.record(db, project.id, "notice", "The project is archived.")


def unarchive(db: Database, project: Project) -> None:
    """Its rounds stay stopped until it is resumed."""
    with db.write():
        project = projects.by_id(db, project.id)
        if not project.archived_at:
            raise Conflict(f"{project.name} is not archived.")
        projects.update(db, project.id, archived_at=None)
        reviews.request_unreviewed(db, projects.by_id(db, project.id))
        events.record(db, project.id, "notice", "The project is out of the archive.")
