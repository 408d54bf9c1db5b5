"""Single versions of translations: adding one, finding it, and changing its status."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Literal

from .. import clock
from ..errors import NotFound
from . import settling
from .database import LISTED, Database, listed
from .paging import Page, Paging, page_of_rows
from .projects import Project
from .tasks import Task

Origin = Literal["human", "imported", "oracle", "correction"]
Role = Literal["labeled", "memory", "dev", "test", "background"]
Status = Literal["accepted", "suspect", "rejected", "replaced", "withdrawn", "retracted"]

AUTHOR = "coalesce(t.moved_to, t.translator)"
"""SQL for whose work the translation `t` is."""
NOT_UNDONE = "NOT EXISTS (SELECT 1 FROM sheet_imports WHERE id = t.sheet_import_id AND undone_at NOT NULL)"
"""SQL for a translation `t` that did not come in a sheet whose import was undone."""
IS_RETRACTED = "EXISTS (SELECT 1 FROM retracted WHERE translation_id = t.id)"

_LIVE = "status IN ('accepted', 'suspect')"
_VERSIONS = f"""SELECT t.id, t.segment_id, s.text AS source, t.text AS target, t.role, t.origin,
    iif({IS_RETRACTED}, 'retracted', t.status) AS status, s.translation_id IS t.id AS in_use, t.reviewed,
    t.is_second, {AUTHOR} AS translator, t.seconds, t.draft, t.edit_share, t.findings, t.task_id, t.answer_id,
    t.import_id, t.created_at FROM translations t JOIN segments s ON s.id = t.segment_id"""


@dataclass(frozen=True, slots=True)
class Finding:
    """What a check found. docs/checks.md lists the codes."""

    code: str
    message: str


@dataclass(frozen=True)
class Version:
    id: int
    segment_id: int
    source: str
    target: str
    role: Role
    origin: Origin
    status: Status
    in_use: bool
    reviewed: bool
    is_second: bool
    translator: str | None
    seconds: float | None
    draft: str | None
    edit_share: float | None
    findings: list[Finding]
    task_id: int | None
    answer_id: str | None
    import_id: int | None
    created_at: str


@dataclass(frozen=True)
class NewVersion:
    text: str
    translator: str
    seconds: float | None
    answer_id: str
    origin: Origin
    draft: str | None
    is_second: bool
    status: Status = "accepted"
    reviewed: bool = False
    edit_share: float | None = None
    agreement: float | None = None
    findings: tuple[Finding, ...] = ()
    sheet_import_id: int | None = None


def _version(findings: str, **columns: Any) -> Version:
    return Version(**columns, findings=[Finding(**finding) for finding in json.loads(findings)])


def add(db: Database, task: Task, new: NewVersion) -> Version:
    with db.write():
        place = {"project_id": task.project_id, "segment_id": task.segment_id, "role": task.role, "task_id": task.id}
        version_id = db.add("translations", **place, **asdict(new), created_at=clock.now())
        # An edit of retracted work is retracted work.
        db.run(
            f"""INSERT OR IGNORE INTO retracted (translation_id, retraction_id) SELECT :version, retraction_id
            FROM translations t JOIN retracted ON translation_id = t.id
            WHERE task_id = :task AND {AUTHOR} = :translator AND {NOT_UNDONE}""",
            version=version_id,
            task=task.id,
            translator=new.translator,
        )
    return _get(db, version_id)


def _get(db: Database, version_id: int) -> Version:
    return db.all(_version, f"{_VERSIONS} WHERE t.id = :id", id=version_id)[0]


def by_id(db: Database, project: Project, version_id: int | None) -> Version:
    sql = f"{_VERSIONS} WHERE t.id = :id AND t.project_id = :project"
    # As text, since a number that a user gave may not fit SQLite's integers.
    if found := db.first(_version, sql, id=str(version_id), project=project.id):
        return found
    raise NotFound(f"{project.name} has no translation {version_id}. `riffle suspect list` shows the ids.")


def of_task(db: Database, task_id: int) -> list[Version]:
    return db.all(_version, f"{_VERSIONS} WHERE t.task_id = :task AND {NOT_UNDONE} ORDER BY t.id", task=task_id)


def undone_text(db: Database, task: Task) -> str | None:
    """What the person whom a task is for last handed in for its sentence, if that import was undone."""
    sql = f"""SELECT t.text FROM translations t JOIN tasks k ON k.id = t.task_id WHERE t.segment_id = :segment
        AND k.batch_id = :batch AND {AUTHOR} = :person AND NOT {NOT_UNDONE} AND k.id >= :task ORDER BY t.id DESC"""
    return db.value(sql, segment=task.segment_id, batch=task.batch_id, person=task.meant_for, task=task.id)


def of_segments(db: Database, segment_ids: Iterable[int]) -> list[Version]:
    """Newest first."""
    sql = f"{_VERSIONS} WHERE t.segment_id IN {LISTED} ORDER BY t.id DESC"
    return db.all(_version, sql, listed=listed(segment_ids))


def first_opinion(db: Database, segment_id: int) -> Version | None:
    """The latest standing answer to a segment's own task, as opposed to a second opinion or a review."""
    sql = f"""{_VERSIONS} JOIN tasks k ON k.id = t.task_id WHERE t.segment_id = :segment AND k.kind = 'translate'
        AND NOT t.is_second AND NOT {IS_RETRACTED} ORDER BY t.id DESC"""
    return db.first(_version, sql, segment=segment_id)


def rejected_texts(db: Database, segment_id: int) -> list[str]:
    sql = "SELECT text FROM translations WHERE segment_id = :segment AND +status = 'rejected'"
    return db.column(sql, segment=segment_id)


def correction_of(db: Database, task: Task) -> Version | None:
    """The latest text in good standing that a reviewer wrote in place of an answer to the task."""
    sql = f"""{_VERSIONS} JOIN tasks review ON review.id = t.task_id JOIN translations own ON own.id = review.reviews_id
        WHERE t.segment_id = :segment AND own.task_id = :task AND +t.status = 'accepted' AND NOT {IS_RETRACTED}
        ORDER BY t.id DESC"""
    return db.first(_version, sql, segment=task.segment_id, task=task.id)


def answers_to(db: Database, segment_id: int) -> list[Version]:
    """Oldest first, and those that have been sent to a reviewer last."""
    sql = f"""{_VERSIONS} WHERE t.segment_id = :segment AND t.task_id IS NOT NULL ORDER BY EXISTS (
        SELECT 1 FROM tasks WHERE segment_id = :segment AND reviews_id = t.id AND channel IS NOT NULL
    ), t.id"""
    return db.all(_version, sql, segment=segment_id)


def never_sent_to_review(db: Database, project_id: int, *, accepted_too: bool) -> list[Version]:
    sql = f"""{_VERSIONS} WHERE t.task_id IN (SELECT id FROM tasks WHERE project_id = :project)
        AND t.origin = 'human' AND NOT t.reviewed AND NOT {IS_RETRACTED}
        AND (t.status = 'suspect' OR (:accepted AND s.translation_id = t.id))
        AND NOT EXISTS (SELECT 1 FROM tasks r WHERE r.segment_id = s.id AND r.reviews_id = t.id)"""
    return db.all(_version, sql, project=project_id, accepted=accepted_too)


def count_suspects(db: Database, project_id: int) -> int:
    sql = "SELECT count(*) FROM standing_translations WHERE project_id = :project AND status = 'suspect'"
    return db.value(sql, project=project_id)


def page(
    db: Database, project_id: int, paging: Paging | None, status: Status | None, translator: str | None
) -> Page[Version]:
    """Newest first."""
    conditions = ["t.project_id = :project"]
    if status == "retracted":
        conditions.append("t.id IN (SELECT translation_id FROM retracted)")
    elif status:
        # As a literal, or SQLite would not use the index of suspects.
        conditions.append(f"t.status = {db.quote(status)} AND NOT {IS_RETRACTED}")
    if translator:
        conditions.append(f"t.task_id IS NOT NULL AND {AUTHOR} = :translator COLLATE NOCASE")
    sql = f"SELECT t.id FROM translations t WHERE {' AND '.join(conditions)} ORDER BY t.id DESC"
    return page_of_rows(db, paging, lambda id: _get(db, id), sql, project=project_id, translator=translator)


def accept(db: Database, version: Version) -> None:
    with db.write():
        db.run(f"UPDATE translations SET status = 'accepted', reviewed = 1 WHERE id = :id AND {_LIVE}", id=version.id)
        settling.settle(db, [version.segment_id])


def reject(db: Database, version: Version) -> None:
    """With reviewers' corrections of it, and its task's earlier versions. A faulty edit spares a good version."""
    with db.write():
        db.run(
            f"""UPDATE translations SET status = 'rejected' WHERE {_LIVE} AND segment_id = :segment AND (
                id = :id OR task_id IN (SELECT id FROM tasks WHERE segment_id = :segment AND reviews_id = :id)
                OR (task_id = :task AND id < :id AND NOT (:is_faulty AND (findings = '[]' OR reviewed)))
            )""",
            segment=version.segment_id,
            task=version.task_id,
            id=version.id,
            is_faulty=bool(version.findings),
        )
        settling.settle(db, [version.segment_id])


def reject_task(db: Database, task: Task) -> None:
    db.run(f"UPDATE translations SET status = 'rejected' WHERE task_id = :task AND {_LIVE}", task=task.id)


def withdraw_answer(db: Database, task: Task, answer_id: str) -> None:
    sql = f"UPDATE translations SET status = 'withdrawn' WHERE task_id = :task AND answer_id = :answer AND {_LIVE}"
    db.run(sql, task=task.id, answer=answer_id)


def replace_if_suspect(db: Database, version: Version) -> None:
    db.run("UPDATE translations SET status = 'replaced' WHERE id = :id AND status = 'suspect'", id=version.id)
