"""Stores what translators and reviewers send back. Storing an answer a second time changes nothing."""

from collections.abc import Iterable
from typing import Literal

from ....integration.studio.records import Answer
from ... import clock
from ...store import events, segments, tasks, terms
from ...store.database import Database, Row
from ...store.projects import Project
from ...text import fingerprint, normalize, same_person
from ...translation.terms import Glossary
from . import budget, reviews, versions

Outcome = Literal["stored", "suspect", "unchanged", "declined", "unknown"]

_DECLINED = {"skip": "skipped", "bad_source": "bad_source", "empty": "empty", "returned": "skipped"}


def record(db: Database, project: Project, answers: Iterable[Answer], origin: str = "human") -> list[Outcome]:
    """In one transaction: all of them are stored, or none."""
    answers = list(answers)
    if not answers:
        return []
    glossary = terms.glossary(db, project)
    with db.write():
        outcomes: list[Outcome] = [_record(db, project, answer, origin, glossary) for answer in answers]
        tasks.recall_needless(db, project.id)
    return outcomes


def _record(db: Database, project: Project, answer: Answer, origin: str, glossary: Glossary) -> Outcome:
    task = tasks.by_uid(db, project.id, answer.uid)
    if task is None:
        return "unknown"
    if not _is_news(db, task, answer):
        return "unchanged"
    has_text = answer.kind == "translation" and bool(answer.text.strip())
    outcome: Outcome = "stored"
    if task["kind"] == "review":
        outcome = _review(db, project, task, answer, has_text)
    elif has_text:
        _close_and_pay(db, project, task, answer)
        version = versions.add(db, project, task, answer, origin, glossary)
        reviews.follow_up(db, project, task, version)
        outcome = "suspect" if version["status"] == "suspect" else "stored"
    else:
        _decline(db, task, answer)
        outcome = "declined"
    segments.settle(db, [task["segment_id"]])
    return outcome


def _is_news(db: Database, task: Row, answer: Answer) -> bool:
    return bool(
        db.run(
            """INSERT INTO answers VALUES (:task, :answer, :seen)
            ON CONFLICT DO UPDATE SET fingerprint = :seen WHERE fingerprint != :seen""",
            task=task["id"],
            answer=answer.answer_id,
            seen=fingerprint(answer.kind, answer.text),
        )
    )


def _close_and_pay(db: Database, project: Project, task: Row, answer: Answer) -> None:
    """A task is paid once, to whoever did it first."""
    if task["paid"] or task["state"] == "answered":
        tasks.change(db, [task], state="answered")
        return
    # A task that was given up holds no budget, so a late answer is paid only if there is some left.
    paid = task["state"] in ("new", "open") or budget.ledger(db, project).covers(
        task["kind"], task["words"], task["price"]
    )
    if not paid:
        message = f"{answer.translator} answered {task['uid']} after its budget was used elsewhere. It is kept, unpaid."
        events.record(db, project.id, "notice", message)
    _close(db, task, answer, "answered", paid=paid)


def _close(db: Database, task: Row, answer: Answer, state: str, paid: bool = False) -> None:
    done = {"translator": answer.translator, "seconds": answer.seconds, "answered_at": clock.now()}
    tasks.change(db, [task], state=state, paid=paid, recalled=False, **done)


def _decline(db: Database, task: Row, answer: Answer) -> None:
    if task["state"] != "answered" and not task["paid"]:
        _close(db, task, answer, _DECLINED.get(answer.kind, "empty"))
    elif answer.kind == "bad_source":
        # A later flag is deliberate. A later blank may be a slip, and leaves the translation in use.
        db.run(
            """UPDATE translations SET status = 'withdrawn'
            WHERE task_id = :task AND answer_id = :answer AND status IN ('accepted', 'suspect')""",
            task=task["id"],
            answer=answer.answer_id,
        )
        tasks.change(db, [task], state="bad_source")


def _review(db: Database, project: Project, task: Row, answer: Answer, has_text: bool) -> Outcome:
    reviewed = versions.by_id(db, project, task["reviews_id"])
    if same_person(reviewed["translator"], answer.translator):
        if task["state"] in ("new", "open"):
            _close(db, task, answer, "withdrawn")
            reviews.request(db, project, reviewed, f"This needs a reviewer other than {reviewed['translator']}.")
        return "declined"
    if answer.kind in ("skip", "empty") or (answer.kind == "translation" and not has_text):
        _decline(db, task, answer)
        return "declined"
    _close_and_pay(db, project, task, answer)
    if answer.kind == "returned":
        reviews.send_back(db, project, reviewed, answer.comment)
    elif answer.kind == "bad_source":
        reviews.reject_source(db, reviewed)
    elif normalize(answer.text) == normalize(reviewed["text"]) and task["state"] != "answered":
        reviews.accept(db, reviewed)
    else:
        versions.add_correction(db, project, task, answer, reviewed)
    return "stored"
