"""What follows a translation: a review, a second opinion, and a verdict."""

from ....integration.studio.records import Answer
from ...store import recalls, task_changes, tasks, versions
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...store.versions import NewVersion, Version
from .ordering import Order, in_share, order


def follow_up(db: Database, project: Project, task: Task, version: Version) -> None:
    settings = project.settings
    share = 1.0 if settings.reviewed_only else settings.review_share
    if share is not None and version.origin == "human":
        sampled = not version.is_second and in_share(project, "review", task.segment_id, share)
        if sampled or version.status == "suspect":
            request(db, project, version)
    if task.kind == "translate" and in_share(project, "second", task.segment_id, settings.second_share):
        _order_second(db, project, task, version)


def request(db: Database, project: Project, version: Version, note: str = "") -> None:
    """Send a version to a reviewer, in place of any earlier one of its segment that still waits."""
    earlier = (task for task in tasks.of_segment(db, project.id, version.segment_id) if task.kind == "review")
    recalls.recall(db, earlier, "a newer review takes its place")
    comment = "\n".join(filter(None, [note, *(finding.message for finding in version.findings)]))
    role = _task_of(db, project, version).role
    wanted = Order(version.segment_id, role, draft=version.target, comment=comment, reviews_id=version.id)
    order(db, project, "review", [wanted])


def request_unreviewed(db: Database, project: Project) -> None:
    """Catch up with the work that was done before review was switched on."""
    settings = project.settings
    if settings.review_share is not None or settings.reviewed_only:
        for version in versions.never_sent_to_review(db, project.id, accepted_too=settings.reviewed_only):
            request(db, project, version)


def correct(db: Database, task: Task, answer: Answer, reviewed: Version) -> None:
    """Store a reviewer's own text in place of the one that they reviewed."""
    versions.replace_if_suspect(db, reviewed)
    given = answer.text, answer.translator, answer.seconds, answer.answer_id
    versions.add(db, task, NewVersion(*given, "human", reviewed.target, reviewed.is_second, reviewed=True))


def send_back(db: Database, project: Project, version: Version, comment: str) -> bool:
    """Reject a translation, and order it again from its author: in a sheet, if it came in one.

    False if no new task was made, as when the segment has another translation.
    """
    versions.reject(db, version)
    task = _task_of(db, project, version)
    if task.unpaid and task.kind != "review" and not tasks.has_good_work(db, [task]):
        task_changes.set_pay(db, task, "nothing")  # the new task is what gets paid
    reasons = comment or " ".join(finding.message for finding in version.findings)
    wanted = Order(version.segment_id, task.role, draft=version.target, comment=f"Sent back. {reasons}".strip())
    author = None if task.kind == "review" else version.translator
    return bool(order(db, project, "redo", [wanted], translator=author, for_sheet=task.channel == "sheet"))


def reject_source(db: Database, project: Project, version: Version) -> None:
    """The reviewer found the source itself bad, so it is neither trained on nor ordered again."""
    task = _task_of(db, project, version)
    versions.reject_task(db, task)
    task_changes.change_outcome(db, task, "bad_source")


def _task_of(db: Database, project: Project, version: Version) -> Task:
    return next(task for task in tasks.of_segment(db, project.id, version.segment_id) if task.id == version.task_id)


def _order_second(db: Database, project: Project, task: Task, version: Version) -> None:
    if not any(other.kind == "second" for other in tasks.of_segment(db, project.id, task.segment_id)):
        # With no draft, as two edits of one draft would agree for that reason alone.
        comment = f"A second translation, by anyone but {version.translator}."
        order(db, project, "second", [Order(task.segment_id, task.role, comment=comment)])
