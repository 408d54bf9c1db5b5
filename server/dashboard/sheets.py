"""Sheets for translators who work offline: sending one, importing it, and undoing or moving that import."""

from pathlib import Path

from flask import Response, request
from flask.typing import ResponseReturnValue

from ...integration.formats import BATCHES
from ...selection import Budget
from ..actions import sheet_imports, sheets
from ..settings.loop import MOST_WORDS
from ..store.projects import Project
from ..web import uploads
from ..web.views import download, services
from ..wording import counted, file_name
from .confirming import Question, ask, ask_after_job
from .jobs import follow
from .site import back, choice, project_route, whole_number
from .uploading import read_options, saved


@project_route("/batches/export", "POST")
def export_batch(project: Project) -> ResponseReturnValue:
    loop, words, who = services().loop, whole_number("words", MOST_WORDS), _translator() or None
    name, size = file_name(project.name, f"-batch{choice('format', BATCHES)}"), Budget(None, words) if words else None
    dry_run = "confirmed" not in request.form

    def export(folder: Path) -> sheets.SentBatch:
        return sheets.export_batch(loop, project, folder / name, size, translator=who, dry_run=dry_run)

    if dry_run:
        return ask_after_job(project, Question(heading="Send this batch?", button="Export"), "export-batch", export)
    return follow(project, "export-batch", export)


@project_route("/batches/<int:number>/file")
def batch_file(project: Project, number: int) -> Response:
    def write(out: Path) -> None:
        sheets.write_again(services().db, project, number, out)

    return download(file_name(project.name, f"-batch-{number}{choice('format', BATCHES)}"), write)


@project_route("/batches/import", "POST")
def import_batch(project: Project) -> ResponseReturnValue:
    workspace, who, options = services().workspace, _translator(), read_options()
    dry_run, keep_copies = "confirmed" not in request.form, "keep_copies" in request.form
    path = saved() if dry_run else uploads.find(workspace, request.form.get("upload", ""))

    def store(_: Path) -> sheets.ReturnedBatch:
        return sheets.import_batch(workspace.db, project, path, who, options, keep_copies=keep_copies, dry_run=dry_run)

    if dry_run:
        question = Question(heading=f"Import {path.name} as the work of {who}?", button="Import")
        return ask_after_job(project, question, "import-batch", store, upload=uploads.key_of(path))
    return follow(project, "import-batch", store, [path])


@project_route("/sheet-imports/<int:import_id>/undo", "POST")
def undo_sheet_import(project: Project, import_id: int) -> ResponseReturnValue:
    db, note = services().db, "Its translations go out of use, and they are no longer owed."
    question = Question(heading="Undo the import of this sheet?", button="Undo the import", note=note)
    if page := ask(question, sheet_imports.undo(db, project, import_id, dry_run=True).effects):
        return page
    done = sheet_imports.undo(db, project, import_id)
    rebuild = " The model is being rebuilt." if done.rebuild else ""
    return back(f"The import is undone: {counted(done.translations, 'translation')} of {done.translator}.{rebuild}")


@project_route("/sheet-imports/<int:import_id>/move", "POST")
def move_sheet_import(project: Project, import_id: int) -> ResponseReturnValue:
    db, who = services().db, _translator()
    note = "The work and its pay become theirs."
    question = Question(heading=f"Move this sheet's import to {who}?", button="Move", note=note)
    if page := ask(question, sheet_imports.move(db, project, import_id, who, dry_run=True).effects):
        return page
    done = sheet_imports.move(db, project, import_id, who)
    return back(f"Moved {counted(done.translations, 'translation')} to {done.translator}.")


def _translator() -> str:
    return request.form.get("translator", "").strip()
