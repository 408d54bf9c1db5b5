"""Stores the translations of a sheet that has come back."""

from collections import Counter
from pathlib import Path

from pydantic import BaseModel, Field

from ....integration.formats import BatchRow, ReadOptions, read_batch
from ....integration.studio.records import Answer, OutgoingTask
from ...errors import Conflict, RiffleError
from ...loop.work import answers, assigning, paying, recovery
from ...store import projects, sheet_imports, tasks, versions
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...text import fold_spaces, normalize
from ...translation.checks.scripts import base_language
from ...wording import counted
from ..effects import Effects, watching
from ..imports import in_languages
from ..people import known_as

# A few names and labels are the same in both languages. This many copies were filled in by a tool.
FEWEST_COPIES, COPIED_SHARE = 3, 0.25


class RowProblem(BaseModel):
    row: int
    id: str
    problem: str


class ReturnedBatch(BaseModel):
    id: int | None = Field(description="Of this import, to undo or move it. None if it stored nothing.")
    stored: int = Field(description="New translations and new versions, the suspect ones included.")
    suspect: int
    unchanged: int = Field(description="Translations that had come back before.")
    untranslated: int = Field(description="Empty rows, and `copies`.")
    still_out: int = Field(description="Rows of the sheet's batches that still wait for a translation after this.")
    edited_drafts: int = Field(description="Rows with no translation whose draft column is not as it was sent.")
    copies: int = Field(description="Rows that were passed over, as much of the sheet only repeats its sources.")
    late: int = Field(description="Stored rows that had expired or were cancelled.")
    unpaid: int = Field(description="The sheet's late rows that no free budget covers, as are `unpaid_words`.")
    unpaid_words: int
    refused: list[RowProblem]
    effects: Effects = Effects()


def import_batch(
    db: Database,
    project: Project,
    path: Path,
    translator: str,
    options: ReadOptions | None = None,
    *,
    keep_copies: bool = False,
    dry_run: bool = False,
) -> ReturnedBatch:
    """Store a sheet's translations in one transaction. A file that cannot be read stores nothing.

    Rows that came late before, and are unpaid, are paid if there is budget now.
    """
    translator = known_as(db, project, translator)
    rows = read_batch(path, in_languages(project, options))
    filled = [row for row in rows if row.translation.strip()]
    copies = set() if keep_copies else _copies(project, filled)
    filled = [row for row in filled if row.row not in copies]
    with watching(db, project, dry_run=dry_run) as effects:
        project = projects.by_id(db, project.id)
        recovery.recover(db, project, [OutgoingTask(row.id, row.source, row.draft) for row in rows], "sheet")
        if not any(tasks.by_uid(db, project.id, row.id) for row in rows):
            first = f", row {rows[0].row}" if rows else ""
            raise RiffleError(
                f"{path.name}{first}: no id in it is a task of {project.name}. Check the project and the file."
            )
        known, refused = _with_tasks(db, project, filled, translator)
        new = [(row, task) for row, task in known if not _came_before(db, task, row)]
        import_id = sheet_imports.add(db, project.id, path.name, translator) if new else None
        given = (Answer(row.id, "sheet", "translation", row.translation, translator, None) for row, _ in new)
        outcomes = Counter(answers.record(db, project, given, sheet=import_id))
        unpaid = paying.pay_unpaid(db, project, (task for _, task in known))
        _check_paid_in_time(unpaid, {task.id for _, task in new if task.is_out}, translator)
        recovery.look_for_reviews_again(db, project)
        sent = [(row, task) for row in rows if (task := tasks.by_uid(db, project.id, row.id))]
        batch_ids = {task.batch_id for _, task in sent}
        still_out = sum(task.batch_id in batch_ids for task in tasks.out(db, project.id))
    stored = outcomes["stored"] + outcomes["suspect"]
    return ReturnedBatch(
        id=None if dry_run else import_id,
        stored=stored,
        suspect=outcomes["suspect"],
        unchanged=len(known) - stored,
        untranslated=len(rows) - len(filled),
        still_out=still_out,
        edited_drafts=sum(_has_edited_draft(task, row) for row, task in sent),
        copies=len(copies),
        late=sum(not task.is_out and not task.done for _, task in new),
        unpaid=len(unpaid),
        unpaid_words=sum(task.words for task in unpaid),
        refused=refused,
        effects=effects,
    )


def _copies(project: Project, filled: list[BatchRow]) -> set[int]:
    """The numbers of the rows whose source was copied into the target, if the sheet came filled in that way."""
    if base_language(project.source_lang) == base_language(project.target_lang):
        return set()
    same = [row for row in filled if normalize(row.translation).casefold() == normalize(row.source).casefold()]
    is_wholesale = len(same) >= max(FEWEST_COPIES, COPIED_SHARE * len(filled)) or len(same) == len(filled) > 1
    return {row.row for row in same} if is_wholesale else set()


def _with_tasks(
    db: Database, project: Project, filled: list[BatchRow], translator: str
) -> tuple[list[tuple[BatchRow, Task]], list[RowProblem]]:
    known, refused = [], []
    for row in filled:
        task = tasks.by_uid(db, project.id, row.id)
        if task is None or task.kind == "review":
            refused.append(RowProblem(row=row.row, id=row.id, problem="no task has this id"))
        elif normalize(row.source) != normalize(task.source):
            refused.append(RowProblem(row=row.row, id=row.id, problem="its source does not match its id"))
        elif reason := assigning.refusal(db, project, task, translator):
            refused.append(RowProblem(row=row.row, id=row.id, problem=reason[0].lower() + reason[1:-1]))
        else:
            known.append((row, task))
    return known, refused


def _has_edited_draft(task: Task, row: BatchRow) -> bool:
    is_unanswered = not row.translation.strip() and not task.done
    return is_unanswered and normalize(row.draft) not in ("", normalize(task.draft or ""))


def _came_before(db: Database, task: Task, row: BatchRow) -> bool:
    """Any earlier version counts, or an old copy of the sheet would undo a later correction."""
    return any(fold_spaces(version.target) == fold_spaces(row.translation) for version in versions.of_task(db, task.id))


def _check_paid_in_time(unpaid: list[Task], in_time: set[int], translator: str) -> None:
    """A sheet for one person holds only what that person earns."""
    if short := [task for task in unpaid if task.id in in_time]:
        raise Conflict(
            f"Batch {short[0].batch_id} is reserved for {short[0].meant_for}, and the budget does not cover "
            f"{counted(len(short), 'row')} at the rate of {translator}. Nothing was stored. "
            "Check the name, or raise the budget."
        )
