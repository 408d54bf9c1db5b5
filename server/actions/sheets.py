"""Batches for translators who work offline."""

from collections import Counter
from pathlib import Path

from pydantic import BaseModel, Field

from ...integration.formats import BatchRow, ReadOptions, read_batch, write_batch
from ...integration.studio.records import Answer, OutgoingTask
from ...selection import Budget
from .. import clock
from ..errors import Conflict, RiffleError
from ..loop import stopping
from ..loop.context import Loop
from ..loop.models.champions import ensure_champion
from ..loop.work import answers, picking, recovery
from ..store import pay, segments, task_changes, tasks, units, versions
from ..store.database import Database
from ..store.projects import Project
from ..store.tasks import Task
from ..text import fold_spaces, normalize, same_person
from ..translation.terms import glossary_of
from .imports import in_languages


class SentBatch(BaseModel):
    batch_ids: list[int] = Field(description="The batches that its rows belong to.")
    sentences: int
    words: int
    evaluation_sentences: int = Field(description="Rows for the dev and test sets, which have no draft.")
    expires_at: str


class RowProblem(BaseModel):
    row: int
    id: str
    problem: str


class ReturnedBatch(BaseModel):
    stored: int = Field(description="New translations and new versions, the suspect ones included.")
    suspect: int
    unchanged: int = Field(description="Translations that had come back before.")
    untranslated: int
    refused: list[RowProblem]


def export_batch(loop: Loop, project: Project, out: Path, size: Budget | None = None) -> SentBatch:
    """Reserve a batch and write it. Tasks that already wait for a translator go first, then new picks."""
    db, size = loop.db, size or picking.round_size(project.settings)
    _check_writable(project, out)
    task_changes.expire(db, project.id)
    if not segments.size(db, project.id, "pool").segments:
        raise Conflict(f"{project.name} has no text to translate. Add some: riffle add {project.name} FILE")
    ensure_champion(loop, project)
    picking.buy_references(loop, project)
    expires_at = clock.from_now(days=project.settings.offline_days)
    claimed, picked = _claim(db, project, size, expires_at), []
    try:
        if all(task.role == "labeled" for task in _waiting(db, project)):
            picked = picking.pick(loop, project, "offline", picking.left_of(size, claimed))
        if not (sent := claimed + picked):
            raise Conflict(_why_empty(db, project, size))
        write_batch(out, _rows(db, project, sent), project.source_lang, project.target_lang)
    except BaseException:
        task_changes.claim(db, claimed, None)
        task_changes.withdraw(db, picked)
        raise
    with db.write():
        task_changes.claim(db, sent, "sheet", expires_at)
        task_changes.mark_sent(db, sent)
    return SentBatch(
        batch_ids=sorted({task.batch_id for task in sent}),
        sentences=len(sent),
        words=sum(task.words for task in sent),
        evaluation_sentences=sum(task.role != "labeled" for task in sent),
        expires_at=expires_at,
    )


def import_batch(
    db: Database, project: Project, path: Path, translator: str, options: ReadOptions | None = None
) -> ReturnedBatch:
    """Store a sheet's translations in one transaction. A file that cannot be read stores nothing."""
    translator = _known_as(db, project, translator)
    rows = read_batch(path, in_languages(project, options))
    filled = [row for row in rows if row.translation.strip()]
    new, refused = [], []
    with db.write():
        recovery.recover(db, project, [OutgoingTask(row.id, row.source, row.draft) for row in rows], "sheet")
        if not any(tasks.by_uid(db, project.id, row.id) for row in rows):
            first = f", row {rows[0].row}" if rows else ""
            raise RiffleError(
                f"{path.name}{first}: no id in it is a task of {project.name}. Check the project and the file."
            )
        for row in filled:
            task = tasks.by_uid(db, project.id, row.id)
            if task is None or task.kind == "review":
                refused.append(RowProblem(row=row.row, id=row.id, problem="no task has this id"))
            elif normalize(row.source) != normalize(task.source):
                refused.append(RowProblem(row=row.row, id=row.id, problem="its source does not match its id"))
            elif not _came_before(db, task, row):
                new.append(Answer(row.id, "sheet", "translation", row.translation, translator, None))
        outcomes = Counter(answers.record(db, project, new))
        recovery.look_for_reviews_again(db, project)
    stored = outcomes["stored"] + outcomes["suspect"]
    return ReturnedBatch(
        stored=stored,
        suspect=outcomes["suspect"],
        unchanged=len(filled) - len(refused) - stored,
        untranslated=len(rows) - len(filled),
        refused=refused,
    )


def _check_writable(project: Project, out: Path) -> None:
    """Before the model spends minutes on selecting."""
    if out.exists():
        raise Conflict(f"{out.name} exists, and may hold a translator's work. Choose another name, or delete it.")
    write_batch(out, [], project.source_lang, project.target_lang)
    out.unlink()


def _waiting(db: Database, project: Project) -> list[Task]:
    return [task for task in tasks.unclaimed(db, project.id) if task.kind != "review"]


def _claim(db: Database, project: Project, size: Budget, expires_at: str) -> list[Task]:
    claimed, words = [], 0
    with db.write():
        for task in sorted(_waiting(db, project), key=lambda task: task.role == "labeled"):
            if size.allows(len(claimed) + 1, words + task.words):
                claimed.append(task)
                words += task.words
        task_changes.claim(db, claimed, "sheet", expires_at)
    return claimed


def _why_empty(db: Database, project: Project, size: Budget) -> str:
    has_text = segments.size(db, project.id, "pool", "free").segments or _waiting(db, project)
    if has_text and size.words is not None and size.words < project.settings.max_segment_words:
        return f"The next sentence does not fit into {size.words} words, or into the budget. Raise that limit."
    return stopping.why_nothing_was_picked(db, project)


def _rows(db: Database, project: Project, sent: list[Task]) -> list[BatchRow]:
    glossary, rows = glossary_of(db, project), []
    for task in sent:
        notes = (task.comment, units.guidance(db, task.segment_id).notes, glossary.hints(task.source))
        rows.append(BatchRow(task.uid, task.source, task.draft or "", context="\n".join(filter(None, notes))))
    return rows


def _came_before(db: Database, task: Task, row: BatchRow) -> bool:
    """Any earlier version counts, or an old copy of the sheet would undo a later correction."""
    return any(fold_spaces(version.target) == fold_spaces(row.translation) for version in versions.of_task(db, task.id))


def _known_as(db: Database, project: Project, translator: str) -> str:
    """A name typed in another letter case is the same person."""
    name = normalize(translator)
    if not 0 < len(name) <= 200:
        raise RiffleError(
            "Name the translator, in at most 200 characters. Use their Label Studio email if they have one."
        )
    people = pay.people(db, project.id)
    return next((person for person in people if same_person(person, name)), name)
