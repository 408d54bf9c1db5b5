"""What follows a translation: a review, a second opinion, and a verdict."""

from dataclasses import replace

from ....integration.studio.records import Answer
from ...store import events, links, recalls, task_changes, tasks, versions
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...store.versions import Version
from ...text import fold_spaces, same_person
from ...translation.near_drafts import difference
from . import assigning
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


def send_back(db: Database, project: Project, version: Version, comment: str) -> bool:
    """Reject a translation, and order it again from its author: in a sheet or on a link, if it came that way.

    False if no new task was made, as when the segment has another translation.
    """
    return _order_again(db, project, version, _redo(version, comment, version.target))


def send_back_as_reviewer(db: Database, project: Project, review: Task, answer: Answer, version: Version) -> None:
    """The reviewer's own edits become the draft. If they change their answer, the task that is out changes too."""
    wanted = replace(_redo(version, answer.comment, answer.text or version.target), returned_in=review.id)
    redos = [task for task in tasks.of_segment(db, project.id, version.segment_id) if task.returned_in == review.id]
    if out := next((task for task in redos if task.is_out and not task.recalled), None):
        task_changes.reword(db, out, wanted.draft or "", wanted.comment)
    elif any(task.done for task in redos):
        message = f"{answer.translator} changed a comment after “{version.source:.80}” was done again: {answer.comment}"
        events.record(db, project.id, "notice", message)
    else:
        _order_again(db, project, version, wanted)


def _redo(version: Version, comment: str, draft: str) -> Order:
    lines = [f"Sent back. {comment or ' '.join(finding.message for finding in version.findings)}".strip()]
    if fold_spaces(draft) != fold_spaces(version.target):
        lines.append(f"The draft has the reviewer's changes: {difference(version.target, draft)}")
    return Order(version.segment_id, draft=draft, comment="\n".join(lines))


def _order_again(db: Database, project: Project, version: Version, wanted: Order) -> bool:
    versions.reject(db, version)
    task = _task_of(db, project, version)
    if task.unpaid and task.kind != "review" and not tasks.has_good_work(db, [task]):
        task_changes.set_pay(db, task, "nothing")  # the new task is what gets paid
    author = None if task.kind == "review" else version.translator
    wanted = replace(wanted, role=task.role)
    ordered = order(db, project, "redo", [wanted], translator=author, for_sheet=task.channel == "sheet")
    link = links.of_batch(db, task.batch_id)
    if ordered and link and link.state == "open" and same_person(link.translator, author):
        task_changes.put_in_sheet(db, ordered, link.batch_id, link.expires_at)
    return bool(ordered)


def order_from_another(db: Database, project: Project, task: Task, reason: str) -> None:
    """A person who may not do a task has answered it. Label Studio offers it to nobody now, so it goes out anew."""
    if task.kind == "review":
        return request(db, project, versions.by_id(db, project, task.reviews_id), reason)
    wanted = Order(task.segment_id, task.role, draft=task.draft, comment=task.comment, returned_in=task.returned_in)
    order(db, project, "second" if task.kind == "second" else "redo", [wanted], translator=task.meant_for)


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
        comment = assigning.SECOND.format(version.translator)
        order(db, project, "second", [Order(task.segment_id, task.role, comment=comment)])
