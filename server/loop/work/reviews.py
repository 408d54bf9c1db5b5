"""What follows a translation: a review, a second opinion, and a verdict."""

import json

from ...store import segments, tasks
from ...store.database import Database, Row
from ...store.projects import Project
from .ordering import Order, in_share, order

_LIVE = "status IN ('accepted', 'suspect')"


def follow_up(db: Database, project: Project, task: Row, version: Row) -> None:
    settings, segment_id = project.settings, task["segment_id"]
    share = 1.0 if settings.reviewed_only else settings.review_share
    if share is not None and version["origin"] == "human":
        sampled = not version["is_second"] and in_share(project, "review", segment_id, share)
        if sampled or version["status"] == "suspect":
            request(db, project, version)
    if task["kind"] == "translate" and in_share(project, "second", segment_id, settings.second_share):
        _order_second(db, project, task, version)


def request(db: Database, project: Project, version: Row, note: str = "") -> None:
    """Send a version to a reviewer, in place of any earlier one of its segment that still waits."""
    tasks.recall(db, project.id, "kind = 'review' AND segment_id = :segment", segment=version["segment_id"])
    comment = "\n".join(filter(None, [note, *(finding["message"] for finding in json.loads(version["findings"]))]))
    wanted = Order(
        version["segment_id"], version["role"], draft=version["text"], comment=comment, reviews_id=version["id"]
    )
    order(db, project, "review", [wanted])


def request_unreviewed(db: Database, project: Project) -> None:
    """Catch up with the work that was done before review was switched on."""
    if project.settings.review_share is None and not project.settings.reviewed_only:
        return
    waiting = db.rows(
        """SELECT t.* FROM tasks k JOIN standing_translations t ON t.task_id = k.id
        JOIN segments s ON s.id = t.segment_id
        WHERE k.project_id = :project AND t.origin = 'human' AND NOT t.reviewed
        AND (t.status = 'suspect' OR (:everything AND s.translation_id = t.id))
        AND NOT EXISTS (SELECT 1 FROM tasks r WHERE r.segment_id = s.id AND r.reviews_id = t.id)""",
        project=project.id,
        everything=project.settings.reviewed_only,
    )
    for version in waiting:
        request(db, project, version)


def _order_second(db: Database, project: Project, task: Row, version: Row) -> None:
    if not tasks.where(db, project.id, "kind = 'second' AND segment_id = :segment", segment=task["segment_id"]):
        # With no draft, as two edits of one draft would agree for that reason alone.
        comment = f"A second translation, by anyone but {version['translator']}."
        order(db, project, "second", [Order(task["segment_id"], task["role"], comment=comment)])


def accept(db: Database, version: Row) -> None:
    db.run(f"UPDATE translations SET status = 'accepted', reviewed = 1 WHERE id = :id AND {_LIVE}", id=version["id"])
    segments.settle(db, [version["segment_id"]])


def send_back(db: Database, project: Project, version: Row, comment: str) -> bool:
    """Reject a translation, and order it again. False if no new task was made, as when the budget is spent."""
    db.run(
        f"""UPDATE translations SET status = 'rejected' WHERE {_LIVE} AND segment_id = :segment AND (
            (task_id = :task AND id <= :id) OR task_id IN (SELECT id FROM tasks WHERE reviews_id = :id)
        )""",
        segment=version["segment_id"],
        task=version["task_id"],
        id=version["id"],
    )
    segments.settle(db, [version["segment_id"]])
    reasons = comment or " ".join(finding["message"] for finding in json.loads(version["findings"]))
    wanted = Order(
        version["segment_id"], version["role"], draft=version["text"], comment=f"Sent back. {reasons}".strip()
    )
    return bool(order(db, project, "redo", [wanted]))


def reject_source(db: Database, version: Row) -> None:
    """The reviewer found the source itself bad, so it is neither trained on nor ordered again."""
    db.run(f"UPDATE translations SET status = 'rejected' WHERE task_id = :task AND {_LIVE}", task=version["task_id"])
    tasks.change(db, [{"id": version["task_id"], "segment_id": version["segment_id"]}], state="bad_source")
