"""Adds a version of a translation, with the result of the checks."""

from dataclasses import asdict
from typing import Any

from ....integration.studio.records import Answer
from ... import clock
from ...errors import NotFound
from ...store.database import Database, Row
from ...store.projects import Project
from ...text import same_person
from ...translation.checks import agreement, check_translation, edit_share
from ...translation.terms import Glossary


def by_id(db: Database, project: Project, translation_id: int) -> Row:
    found = 0 < translation_id < 2**63 and db.row(
        "SELECT * FROM translations WHERE id = :id AND project_id = :project", id=translation_id, project=project.id
    )
    if not found:
        raise NotFound(f"{project.name} has no translation {translation_id}. `riffle suspect list` shows the ids.")
    return found


def add(db: Database, project: Project, task: Row, answer: Answer, origin: str, glossary: Glossary) -> Row:
    spelled = project.spelling.apply(answer.text)
    findings = check_translation(
        task["source"],
        spelled,
        source_lang=project.source_lang,
        target_lang=project.target_lang,
        draft=task["draft"],
        seconds=answer.seconds,
        glossary=glossary,
    )
    earlier = {"task": task["id"], "answer": answer.answer_id}
    same_answer = "task_id = :task AND answer_id = :answer"
    db.run(f"UPDATE translations SET status = 'replaced' WHERE {same_answer} AND status = 'suspect'", **earlier)
    # Label Studio lets a second person answer a task that is done. That must not displace the paid answer.
    first_answer = db.value("SELECT answer_id FROM translations WHERE task_id = :task ORDER BY id", task=task["id"])
    is_second = task["kind"] == "second" or first_answer not in (None, answer.answer_id)
    version_id = _insert(
        db,
        task,
        answer,
        origin=origin,
        draft=task["draft"],
        edit_share=edit_share(task["draft"], spelled) if task["draft"] else None,
        is_second=is_second,
        agreement=_agreement(db, project, task, answer) if is_second else None,
        status="suspect" if findings and project.settings.hold_suspects else "accepted",
        findings=[asdict(finding) for finding in findings],
    )
    return by_id(db, project, version_id)


def add_correction(db: Database, project: Project, task: Row, answer: Answer, reviewed: Row) -> None:
    db.run("UPDATE translations SET status = 'replaced' WHERE id = :id AND status = 'suspect'", id=reviewed["id"])
    _insert(db, task, answer, origin="human", draft=reviewed["text"], is_second=reviewed["is_second"], reviewed=True)


def _agreement(db: Database, project: Project, task: Row, answer: Answer) -> float | None:
    """With the first translator's own words. Nobody's agreement with themselves counts."""
    first = db.row(
        """SELECT t.text, t.translator FROM standing_translations t JOIN tasks k ON k.id = t.task_id
        WHERE t.segment_id = :segment AND k.kind = 'translate' AND NOT t.is_second ORDER BY t.id DESC""",
        segment=task["segment_id"],
    )
    if first is None or same_person(first["translator"], answer.translator):
        return None
    return agreement(project.spelling.apply(first["text"]), project.spelling.apply(answer.text))


def _insert(db: Database, task: Row, answer: Answer, **values: Any) -> int:
    version_id = db.add(
        "translations",
        project_id=task["project_id"],
        segment_id=task["segment_id"],
        role=task["role"],
        text=answer.text,
        translator=answer.translator,
        seconds=answer.seconds,
        task_id=task["id"],
        answer_id=answer.answer_id,
        created_at=clock.now(),
        **values,
    )
    # An edit of retracted work is retracted work.
    db.run(
        """INSERT OR IGNORE INTO retracted SELECT :version, retraction_id
        FROM translations JOIN retracted ON translation_id = id WHERE task_id = :task AND translator = :translator""",
        version=version_id,
        task=task["id"],
        translator=answer.translator,
    )
    return version_id
