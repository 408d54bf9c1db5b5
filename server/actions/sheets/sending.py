"""Writes a sheet for a translator, and reserves its rows. Either both happen, or neither."""

import secrets
import uuid
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel, Field

from ....integration.formats import BatchRow, write_batch
from ....integration.formats.errors import naming
from ....integration.formats.registry import BATCHES, format_of
from ....selection import Budget
from ... import clock
from ...errors import Conflict, NotFound, RiffleError
from ...loop import stopping
from ...loop.context import Loop
from ...loop.models.champions import ensure_champion
from ...loop.models.hosting import check_server
from ...loop.work import assigning, briefings, drafts, finishing, paying, picking, planning
from ...loop.work.ordering import Order, order
from ...store import batches, exporting, imports, links, priorities, recalls, segments, task_changes, tasks
from ...store.batches import SelectionSummary
from ...store.database import Database
from ...store.imports import Import
from ...store.projects import Project
from ...store.rehearsal import rolled_back
from ...store.tasks import Task
from ...text import same_person
from ...wording import counted
from ..effects import Effects, watching
from ..people import known_as

ATTEMPTS = 3  # the server may order the same sentences while the model is selecting
LINK_TOKEN_BYTES = 24


class SentBatch(BaseModel):
    batch_id: int = Field(description="The batch that its rows make up.")
    batch_ids: list[int] = Field(description="`batch_id`, as a list.")
    translator: str | None = Field(description="Whom it is for, if it was named or holds work that is sent back.")
    sentences: int
    words: int
    evaluation_sentences: int = Field(description="Rows for the dev and test sets, which have no draft.")
    expires_at: str
    notes: list[str] = Field(default=[], description="For a sheet that finishes a file, what else the file lacks.")
    effects: Effects = Effects()


@dataclass(frozen=True)
class _Start:
    """The part of a sheet that is ordered already."""

    translator: str | None
    waiting: list[Task]
    room: Budget
    """What is left for new picks."""
    file: Import | None = None
    """The file that the sheet is to finish, in place of any picks."""


def export_batch(
    loop: Loop,
    project: Project,
    out: Path | None,
    size: Budget | None = None,
    *,
    translator: str | None = None,
    finish: int | str | None = None,
    dry_run: bool = False,
) -> SentBatch:
    """Tasks that already wait for a translator go first, then new picks. With no `translator`, work that was sent
    back goes before all else, as a sheet for its author alone. With `finish`, the sheet has all that this file still
    needs, and nothing else. With no `out`, it goes on a personal link."""
    db = loop.db
    loop.fresh(project).check_not_archived()
    file = None if finish is None else imports.find_with_units(db, project, finish)
    if file and size:
        raise RiffleError("A sheet that finishes a file is as large as the file needs. Give it no size.")
    if file and not dry_run:  # before the model spends minutes on drafts
        export_batch(loop, project, out, translator=translator, finish=file.id, dry_run=True)
    translator = None if translator is None else known_as(db, project, translator)
    if out:
        _check_place(out)
    with rolled_back(db):
        recalls.expire(db, project.id)
        if not segments.size(db, project.id, "pool").segments and not tasks.unclaimed(db, project.id):
            raise Conflict(f"{project.name} has no text to translate. Add some: riffle add {project.name} FILE")
    if not dry_run:
        if out:
            _check_writable(out)
        ensure_champion(loop, project)
        check_server(loop, project)
    with nullcontext() if dry_run else loop.workspace.lock(f"export-{project.id}"):
        for _ in range(ATTEMPTS):
            if sent := _try_export(loop, loop.fresh(project), out, file or size, translator, dry_run):
                return sent
    raise Conflict("The server ordered the same sentences while they were being selected. Export again.")


def write_again(db: Database, project: Project, batch_id: int, out: Path) -> SentBatch:
    """The rows of a sheet that are still out, with the same ids. Nothing is reserved anew."""
    _check_place(out)
    with db.read():
        batch = batches.by_id(db, project, batch_id)
        if not batch.is_sheet:
            raise Conflict(f"Batch {batch.id} did not go out as a sheet. `riffle batch export` makes one.")
        rows = [task for task in tasks.of_batch(db, project.id, batch.id) if task.is_in_sheet]
        if not (rows := [task for task in rows if (task.expires_at or "") > clock.now()]):
            raise Conflict(f"No row of batch {batch.id} is out. If it has expired or was cancelled, extend it first.")
        _write(db, project, out, rows)
    return _described(rows)


def _try_export(
    loop: Loop, project: Project, out: Path | None, size: Import | Budget | None, translator: str | None, dry_run: bool
) -> SentBatch | None:
    """The model runs outside any transaction, on what the sheet's start will be. None if that start did not hold."""
    db, temporary = loop.db, out and _temporary(out)
    if not dry_run:
        recalls.expire(db, project.id)
        drafts.refresh(loop, loop.fresh(project))
    with rolled_back(db):
        recalls.expire(db, project.id)
        start = _start(loop, project, size, translator)
        search = picking.prepare(loop, project, start.room, translator)
    orders, summary = picking.choose(loop, project, search, dry_run=dry_run) if search else ([], None)
    if start.file:
        orders = finishing.orders(loop, project, start.file, with_drafts=not dry_run)
    try:
        with watching(db, project, dry_run=dry_run) as effects:
            start = _start(loop, project, size, translator)
            if not start.waiting and not orders:
                raise Conflict(_why_empty(db, project, size))
            if not (sent := _reserve(db, project, start, orders, summary)):
                return None
            notes = finishing.remarks(db, start.file, sent) if start.file else []
            if not (out and temporary):
                links.add(db, project.id, sent[0].batch_id, secrets.token_urlsafe(LINK_TOKEN_BYTES))
            elif not dry_run:
                _check_place(out)
                _write(db, project, temporary, sent)
                exporting.begin(db, sent[0].batch_id, temporary)
            paying.hold_anew(db, project, sent)
        if dry_run or not (out and temporary) or _put_in_place(db, sent[0].batch_id, temporary, out):
            return _described(sent).model_copy(update={"effects": effects, "notes": notes})
        return None
    finally:
        if temporary and not dry_run:
            exporting.end_interrupted(db, project.id)
            temporary.unlink(missing_ok=True)


def _start(loop: Loop, project: Project, size: Import | Budget | None, translator: str | None) -> _Start:
    if isinstance(size, Import):
        taken = set(priorities.waiting_in_file(loop.db, size.id, "taken"))
        own = [task for task in tasks.unclaimed(loop.db, project.id) if task.segment_id in taken]
        own = [task for task in own if task.kind == "translate" and not task.meant_for]
        return _Start(translator, own, Budget(0, 0), size)
    picking.buy_references(loop, project)
    waiting = [task for task in tasks.unclaimed(loop.db, project.id) if task.kind != "review"]
    author = None if translator else next((task.meant_for for task in waiting if task.meant_for), None)
    translator = translator or author
    waiting = [task for task in waiting if (same_person(task.meant_for, translator) if task.meant_for else not author)]
    waiting = [task for task in waiting if not assigning.refusal(loop.db, project, task, translator)]
    size = size or planning.round_size(loop.db, project, held=waiting)
    taken, words = [], 0
    for task in sorted(waiting, key=lambda task: (not task.meant_for, task.role == "labeled")):
        if size.allows(len(taken) + 1, words + task.words):
            taken.append(task)
            words += task.words
    references_wait = sum(task.role != "labeled" for task in waiting) > sum(task.role != "labeled" for task in taken)
    return _Start(translator, taken, Budget(0, 0) if author or references_wait else picking.left_of(size, taken))


def _reserve(
    db: Database, project: Project, start: _Start, orders: list[Order], summary: SelectionSummary | None
) -> list[Task]:
    fitting, words = [], 0
    for each in orders:
        if start.room.allows(len(fitting) + 1, words + (cost := segments.by_id(db, each.segment_id).words)):
            fitting.append(each)
            words += cost
    if start.file:
        picked = finishing.order_all(db, project, start.file, orders, start.translator, for_sheet=True)
    else:
        picked = order(db, project, "offline", fitting, selection=summary, translator=start.translator, for_sheet=True)
    if not picked and not start.waiting:
        return []
    batch_id = (
        picked[0].batch_id
        if picked
        else batches.add(db, project.id, "offline", translator=start.translator, for_sheet=True)
    )
    expires_at = clock.from_now(days=project.settings.offline_days)
    task_changes.put_in_sheet(db, rows := [*start.waiting, *picked], batch_id, expires_at)
    return [tasks.fresh(db, task) for task in rows]


def _put_in_place(db: Database, batch_id: int, temporary: Path, out: Path) -> bool:
    """The write lock keeps any other export of the workspace from taking the name meanwhile."""
    with db.write():
        if not exporting.finish(db, batch_id):
            return False
        _check_place(out)
        with naming(out):
            temporary.rename(out)
    return True


def _temporary(out: Path) -> Path:
    return out.with_name(f".{uuid.uuid4().hex}{out.suffix}")


def _check_place(out: Path) -> None:
    with naming(out):
        format_of(out, BATCHES)
    if out.exists():
        raise Conflict(f"{out.name} exists, and may hold a translator's work. Choose another name, or delete it.")
    if not out.parent.is_dir():
        raise NotFound(f"There is no folder {out.parent}. Create it, or choose another place.")


def _check_writable(out: Path) -> None:
    """Before the model spends minutes on selecting."""
    with naming(out):
        (probe := _temporary(out)).touch()
        probe.unlink()


def _why_empty(db: Database, project: Project, size: Import | Budget | None) -> str:
    if isinstance(size, Import):
        return finishing.why_nothing(db, size)
    size = size or Budget(words=project.settings.round_words)
    waiting = [task for task in tasks.unclaimed(db, project.id) if task.kind != "review"]
    has_text = segments.size(db, project.id, "pool", "free").segments or waiting
    if has_text and size.words is not None and size.words < project.settings.max_segment_words:
        return f"The next sentence does not fit into {size.words} words, or into the budget. Raise that limit."
    why = stopping.why_nothing_was_picked(db, project)
    if out := sum(task.is_in_sheet for task in tasks.out(db, project.id)):
        why += f" Sheets have {counted(out, 'row')} out, which cancelling their batch would free."
    return why


def _write(db: Database, project: Project, path: Path, sent: list[Task]) -> None:
    told, rows = briefings.of_tasks(db, project, sent), []
    for task in briefings.in_reading_order(db, sent):
        notes = (task.comment, told[task.uid].as_text(task.source))
        rows.append(BatchRow(task.uid, task.source, task.draft or "", context="\n".join(filter(None, notes))))
    write_batch(path, rows, project.source_lang, project.target_lang)


def _described(sent: list[Task]) -> SentBatch:
    return SentBatch(
        batch_id=sent[0].batch_id,
        batch_ids=[sent[0].batch_id],
        translator=sent[0].sheet_for,
        sentences=len(sent),
        words=sum(task.words for task in sent),
        evaluation_sentences=sum(task.role != "labeled" for task in sent),
        expires_at=max(task.expires_at or "" for task in sent),
    )
