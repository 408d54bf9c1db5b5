"""The lead's verdict on a translation."""

from ..errors import Conflict
from ..loop.work import reviews
from ..store import recalls, task_changes, versions
from ..store.database import Database
from ..store.projects import Project
from ..store.versions import Version


def accept(db: Database, project: Project, translation_id: int) -> None:
    with db.write():
        versions.accept(db, version := _open_to_verdict(db, project, translation_id))
        task_changes.mark_outdated(db, version.segment_id)
        recalls.recall_needless(db, project.id)


def send_back(db: Database, project: Project, translation_id: int, comment: str = "") -> bool:
    """False if it was rejected with no new task: the segment has another translation, or the budget is spent."""
    project.check_not_archived()
    with db.write():
        version = _open_to_verdict(db, project, translation_id)
        ordered = reviews.send_back(db, project, version, comment.strip())
        task_changes.mark_outdated(db, version.segment_id)
        recalls.recall_needless(db, project.id)
    return ordered


def _open_to_verdict(db: Database, project: Project, translation_id: int) -> Version:
    version = versions.by_id(db, project, translation_id)
    if version.task_id is None:
        raise Conflict(
            f"Translation {translation_id} is no answer to a task. "
            f"Correct its segment or send that back: riffle segment show {project.name} {version.segment_id}"
        )
    if version.status not in ("suspect", "accepted"):
        raise Conflict(f"Translation {translation_id} is already {version.status}. List the suspect ones again.")
    return version
