"""The lead's verdict on a translation."""

from ..errors import Conflict
from ..loop.work import reviews, versions
from ..store import tasks
from ..store.database import Database, Row
from ..store.projects import Project


def accept(db: Database, project: Project, translation_id: int) -> None:
    with db.write():
        reviews.accept(db, _open_to_verdict(db, project, translation_id))
        tasks.recall_needless(db, project.id)


def send_back(db: Database, project: Project, translation_id: int, comment: str = "") -> bool:
    """False if it was rejected with no new task: the budget is spent, or the segment has another translation."""
    with db.write():
        ordered = reviews.send_back(db, project, _open_to_verdict(db, project, translation_id), comment.strip())
        tasks.recall_needless(db, project.id)
    return ordered


def _open_to_verdict(db: Database, project: Project, translation_id: int) -> Row:
    version = versions.by_id(db, project, translation_id)
    if version["task_id"] is None:
        raise Conflict(f"Translation {translation_id} was imported. Add a corrected pair, or retract its import.")
    is_standing = db.value("SELECT 1 FROM standing_translations WHERE id = :id", id=translation_id)
    status = version["status"] if is_standing else "retracted"
    if status not in ("suspect", "accepted"):
        raise Conflict(f"Translation {translation_id} is already {status}. List the suspect ones again.")
    return version
