"""Stores what translators and reviewers send back. Storing an answer a second time changes nothing."""

from collections.abc import Iterable
from typing import Literal

from ....integration.studio.records import Answer
from ...store import events, settling, task_changes, tasks, versions
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...store.versions import Origin
from ...text import fingerprint, fold_spaces, same_person
from ...translation.terms import Glossary, glossary_of
from . import budget, checking, reviews

Outcome = Literal["stored", "suspect", "unchanged", "declined", "unknown"]

_DECLINED: dict[str, tasks.State] = {"skip": "skipped", "bad_source": "bad_source", "returned": "skipped"}


def record(db: Database, project: Project, answers: Iterable[Answer], origin: Origin = "human") -> list[Outcome]:
    """In one transaction: all of them are stored, or none."""
    answers = list(answers)
    if not answers:
        return []
    glossary = glossary_of(db, project)
    with db.write():
        outcomes: list[Outcome] = [_record(db, project, answer, origin, glossary) for answer in answers]
        task_changes.recall_needless(db, project.id)
    return outcomes


def _record(db: Database, project: Project, answer: Answer, origin: Origin, glossary: Glossary) -> Outcome:
    task = tasks.by_uid(db, project.id, answer.uid)
    if task is None:
        return "unknown"
    if not task_changes.is_new_answer(db, task, answer.answer_id, fingerprint(answer.kind, answer.text)):
        return "unchanged"
    has_text = answer.kind == "translation" and bool(answer.text.strip())
    outcome: Outcome = "stored"
    if task.kind == "review":
        outcome = _review(db, project, task, answer, has_text)
    elif has_text:
        _close_and_pay(db, project, task, answer)
        version = checking.check_and_store(db, project, task, answer, origin, glossary)
        reviews.follow_up(db, project, task, version)
        outcome = "suspect" if version.status == "suspect" else "stored"
    else:
        _decline(db, task, answer)
        outcome = "declined"
    settling.settle(db, [task.segment_id])
    return outcome


def _close_and_pay(db: Database, project: Project, task: Task, answer: Answer) -> None:
    """A task is paid once, to whoever did it first."""
    if task.paid or task.state == "answered":
        task_changes.change_outcome(db, task, "answered")
        return
    # A task that was given up holds no budget, so a late answer is paid only if there is some left.
    paid = task.is_out or budget.ledger(db, project).covers(task.kind, task.words, task.price)
    if not paid:
        message = f"{answer.translator} answered {task.uid} after its budget was used elsewhere. It is kept, unpaid."
        events.record(db, project.id, "notice", message)
    _close(db, task, answer, "answered", paid=paid)


def _close(db: Database, task: Task, answer: Answer, state: tasks.State, paid: bool = False) -> None:
    task_changes.close(db, task, state, answer.translator, answer.seconds, paid=paid)


def _decline(db: Database, task: Task, answer: Answer) -> None:
    if task.state != "answered" and not task.paid:
        _close(db, task, answer, _DECLINED.get(answer.kind, "empty"))
    elif answer.kind == "bad_source":
        # A later flag is deliberate. A later blank may be a slip, and leaves the translation in use.
        versions.withdraw_answer(db, task, answer.answer_id)
        task_changes.change_outcome(db, task, "bad_source")


def _review(db: Database, project: Project, task: Task, answer: Answer, has_text: bool) -> Outcome:
    reviewed = versions.by_id(db, project, task.reviews_id)
    if same_person(reviewed.translator, answer.translator):
        if task.is_out:
            _close(db, task, answer, "withdrawn")
            reviews.request(db, project, reviewed, f"This needs a reviewer other than {reviewed.translator}.")
        return "declined"
    if answer.kind in ("skip", "empty") or (answer.kind == "translation" and not has_text):
        _decline(db, task, answer)
        return "declined"
    _close_and_pay(db, project, task, answer)
    if answer.kind == "returned":
        reviews.send_back(db, project, reviewed, answer.comment)
    elif answer.kind == "bad_source":
        reviews.reject_source(db, project, reviewed)
    elif fold_spaces(answer.text) == fold_spaces(reviewed.target) and task.state != "answered":
        versions.accept(db, reviewed)
    else:
        reviews.correct(db, task, answer, reviewed)
    return "stored"
