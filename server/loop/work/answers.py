"""Stores what translators and reviewers send back. Storing an answer a second time changes nothing."""

from collections.abc import Iterable
from typing import Literal

from ....integration.studio.records import Answer
from ...store import events, projects, recalls, settling, task_changes, tasks, versions
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...store.versions import Origin
from ...text import fingerprint, fold_spaces
from ...translation.terms import Glossary, glossary_of
from ...wording import counted
from . import assigning, checking, paying, reviews

Outcome = Literal["stored", "suspect", "unchanged", "declined", "unknown"]

_DECLINED: dict[str, tasks.State] = {"skip": "skipped", "bad_source": "bad_source", "returned": "skipped"}


def record(
    db: Database, project: Project, answers: Iterable[Answer], origin: Origin = "human", sheet: int | None = None
) -> list[Outcome]:
    """In one transaction: all of them are stored, or none. `sheet` is the sheet import that they came in."""
    answers = list(answers)
    if not answers:
        return []
    glossary, outcomes, late = glossary_of(db, project), [], {}
    with db.write():
        project = projects.by_id(db, project.id)  # the budget may have changed since it was read
        for answer in answers:
            task = tasks.by_uid(db, project.id, answer.uid)
            outcomes.append(_record(db, project, task, answer, origin, glossary, sheet) if task else "unknown")
            if task and not task.is_out and not task.done:
                late[task.id] = task
        recalls.recall_needless(db, project.id)
        # Last, as the tasks that late work has made needless leave their money to it.
        if unpaid := paying.pay_unpaid(db, project, late.values()):
            people = ", ".join(sorted({task.translator or "" for task in unpaid}))
            message = f"No budget was free for {counted(len(unpaid), 'late answer')} by {people}: kept, but unpaid."
            events.record(db, project.id, "notice", f"{message} Raise it, and run: riffle batch pay {project.name}")
    return outcomes


def _record(
    db: Database, project: Project, task: Task, answer: Answer, origin: Origin, glossary: Glossary, sheet: int | None
) -> Outcome:
    verdict = [answer.comment] if answer.kind == "returned" else []
    if not task_changes.is_new_answer(db, task, answer.answer_id, fingerprint(answer.kind, answer.text, *verdict)):
        return "unchanged"
    has_text = answer.kind == "translation" and bool(answer.text.strip())
    outcome: Outcome = "declined"
    if reason := assigning.refusal(db, project, task, answer.translator) if origin == "human" else None:
        _refuse(db, project, task, answer, reason)
    elif task.kind == "review":
        outcome = _review(db, project, task, answer, has_text, glossary)
    elif has_text:
        paying.close(db, project, task, _earner(db, project, task, answer), answer.seconds, sheet)
        version = checking.check_and_store(db, project, task, answer, origin, glossary, sheet)
        reviews.follow_up(db, project, task, version)
        outcome = "suspect" if version.status == "suspect" else "stored"
    else:
        _decline(db, task, answer)
    settling.settle(db, [task.segment_id])
    task_changes.mark_outdated(db, task.segment_id)
    return outcome


def _earner(db: Database, project: Project, task: Task, answer: Answer) -> str:
    """An answer can be edited by someone else before a poll has seen it. It was still done by the first."""
    is_unseen = task.translator is None
    if answer.first_by and is_unseen and not assigning.refusal(db, project, task, answer.first_by):
        return answer.first_by
    return answer.translator


def _refuse(db: Database, project: Project, task: Task, answer: Answer, reason: str) -> None:
    if task.is_out:
        _close(db, task, answer, "withdrawn")
        if not task.recalled:
            reviews.order_from_another(db, project, task, reason)
    if answer.kind == "translation":
        message = f"An answer by {answer.translator} to “{task.source:.80}” is neither stored nor paid. {reason}"
        events.record(db, project.id, "notice", message, once=f"refused {task.segment_id} {answer.translator}")


def _close(db: Database, task: Task, answer: Answer, state: tasks.State) -> None:
    task_changes.close(db, task, state, answer.translator, answer.seconds)


def _decline(db: Database, task: Task, answer: Answer) -> None:
    if not task.done:
        _close(db, task, answer, _DECLINED.get(answer.kind, "empty"))
    elif answer.kind == "bad_source":
        # A later flag is deliberate. A later blank may be a slip, and leaves the translation in use.
        versions.withdraw_answer(db, task, answer.answer_id)
        task_changes.change_outcome(db, task, "bad_source")


def _review(db: Database, project: Project, task: Task, answer: Answer, has_text: bool, glossary: Glossary) -> Outcome:
    reviewed = versions.by_id(db, project, task.reviews_id)
    if answer.kind in ("skip", "empty") or (answer.kind == "translation" and not has_text):
        _decline(db, task, answer)
        return "declined"
    paying.close(db, project, task, _earner(db, project, task, answer), answer.seconds, None)
    if reviewed not in versions.of_task(db, reviewed.task_id or 0) and not has_text:
        return "stored"  # its sheet's import was undone, so its task may be out again or hold other work
    if answer.kind == "returned":
        reviews.send_back_as_reviewer(db, project, task, answer, reviewed)
    elif answer.kind == "bad_source":
        reviews.reject_source(db, project, reviewed)
    elif fold_spaces(answer.text) == fold_spaces(reviewed.target) and task.state != "answered":
        versions.accept(db, reviewed)
    elif checking.check_and_store_correction(db, project, task, answer, reviewed, glossary).status == "suspect":
        return "suspect"
    return "stored"
