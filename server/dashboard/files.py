"""Files in, after a preview, and files out."""

from pathlib import Path
from typing import Any, get_args

from flask import render_template, request
from flask.typing import ResponseReturnValue

from ...integration.formats import WRITABLE
from ..actions import documents, exports, glossary, imports
from ..actions.delivering.names import download_name
from ..errors import USER_ERRORS, Conflict
from ..reports import records
from ..store.imports import Role, find
from ..store.paging import Paging
from ..store.projects import Project
from ..web import background, uploads
from ..web.views import services
from ..wording import file_name
from .jobs import follow
from .site import back, choice, paging, project_route
from .uploading import read_options, saved


@project_route("/files")
def files(project: Project) -> str:
    db = services().db
    return render_template(
        "files.html",
        imports=records.list_imports(db, project, paging()),
        terms=records.list_terms(db, project, paging("terms")),
        downloads=[job for job in background.list_jobs(db, project, Paging()).items if job.file][:5],
        writable=WRITABLE,
    )


@project_route("/files", "POST")
def upload(project: Project) -> ResponseReturnValue:
    how = _how()
    return _preview(project, [saved(), *([saved("target_file")] if request.files.get("target_file") else [])], how)


@project_route("/jobs/<job_id>/add", "POST")
def add(project: Project, job_id: str) -> ResponseReturnValue:
    """Add the files of a preview, or preview them again in another way."""
    workspace, how = services().workspace, _how()
    preview = background.find(workspace.db, project, job_id).result or {}
    paths = [workspace.folder(uploads.FOLDER) / name for name in preview.get("uploads", [])]
    if not paths or not all(path.exists() for path in paths):
        raise Conflict("That upload has been added already, or has expired. Upload the file again.")
    if "again" in request.form:
        return _preview(project, paths, how)
    return follow(project, "import", lambda _: imports.add(workspace, project, *paths, **how), paths)


@project_route("/imports/<int:import_id>/undo", "POST")
def undo_import(project: Project, import_id: int) -> ResponseReturnValue:
    workspace = services().workspace
    return follow(project, "undo-import", lambda _: imports.undo(workspace, project, import_id))


@project_route("/imports/<int:import_id>/deliver", "POST")
def deliver(project: Project, import_id: int) -> ResponseReturnValue:
    loop, name = services().loop, download_name(project, find(services().db, project, import_id))
    return follow(project, "deliver", lambda folder: documents.deliver(loop, project, import_id, folder / name))


@project_route("/export", "POST")
def export_text(project: Project) -> ResponseReturnValue:
    workspace, role = services().workspace, choice("role", get_args(exports.TextRole))
    name = file_name(project.name, f"-{role}{choice('format', WRITABLE)}")

    def write(folder: Path) -> dict[str, int]:
        return {"segments": exports.export_text(workspace.db, project, role, folder / name)}

    return follow(project, "export-text", write)


@project_route("/glossary", "POST")
def replace_glossary(project: Project) -> ResponseReturnValue:
    workspace, options, path = services().workspace, read_options(), saved()
    return follow(
        project, "set-glossary", lambda _: {"terms": glossary.replace(workspace.db, project, path, options)}, [path]
    )


@project_route("/glossary/clear", "POST")
def clear_glossary(project: Project) -> ResponseReturnValue:
    glossary.clear(services().db, project)
    return back("The glossary is empty.")


def _how() -> dict[str, Any]:
    licence = request.form.get("licence", "").strip()[:200] or None
    return {"role": choice("role", get_args(Role)), "options": read_options(), "licence": licence}


def _preview(project: Project, paths: list[Path], how: dict[str, Any]) -> ResponseReturnValue:
    """A file that cannot be read stays uploaded too, so that its columns or its encoding can be named."""
    workspace = services().workspace
    form = how["options"].model_dump(exclude_defaults=True) | {"role": how["role"], "licence": how["licence"]}
    kept = {"uploads": [f"{path.parent.name}/{path.name}" for path in paths], "form": form}

    def try_it(_: Path) -> dict[str, Any]:
        try:
            return kept | {"report": imports.add(workspace, project, *paths, dry_run=True, **how)}
        except USER_ERRORS as error:
            return kept | {"problem": str(error)}

    return follow(project, "preview", try_it)
