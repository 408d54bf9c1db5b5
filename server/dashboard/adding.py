"""Adding a file or a zipped folder after a preview, and taking it out again."""

from pathlib import Path
from typing import Any, get_args

from flask import request
from flask.typing import ResponseReturnValue

from ..actions import imports
from ..errors import USER_ERRORS, NotFound
from ..store.imports import Role
from ..store.projects import Project
from ..web import files, groups, uploads
from ..web.views import services
from .confirming import Question, ask, ask_after_job
from .jobs import find_job, follow
from .site import choice, project_route
from .uploading import read_options, saved

_CHOICES = ("role", "licence", "replace", "retranslate", "include", "exclude", "siblings")


@project_route("/files", "POST")
def upload(project: Project) -> ResponseReturnValue:
    how = _how(project)
    return _preview(project, [saved(), *([saved("target_file")] if request.files.get("target_file") else [])], how)


@project_route("/jobs/<job_id>/add", "POST")
def add(project: Project, job_id: str) -> ResponseReturnValue:
    """Add the files of a preview, or preview them again in another way."""
    workspace, how, preview = services().workspace, _how(project), find_job(project, job_id).result or {}
    if not (paths := [uploads.find(workspace, key) for key in preview.get("uploads", [])]):
        raise NotFound("That job is no preview of a file. Upload the file again.")
    if "again" in request.form:
        return _preview(project, paths, how)
    kind = groups.job_kind("import", how["siblings"])
    return follow(project, kind, lambda _: imports.add(workspace, project, *paths, **how), paths)


@project_route("/imports/reread", "POST")
def read_again(project: Project) -> ResponseReturnValue:
    workspace, dry_run = services().workspace, "confirmed" not in request.form

    def read(_: Path) -> dict[str, Any]:
        return {"imports": imports.read_again(workspace, project, dry_run=dry_run)}

    if dry_run:
        return ask_after_job(project, Question(heading="Read the files again?", button="Read them"), "reread", read)
    return follow(project, "reread", read)


@project_route("/imports/<int:import_id>/undo", "POST")
def undo_import(project: Project, import_id: int) -> ResponseReturnValue:
    workspace = services().workspace
    undone = files.to_undo(workspace.db, project, import_id, whole_folder="whole_folder" in request.form)
    tried = imports.undo(workspace, project, undone, dry_run=True)
    file = files.one_file(workspace.db, project, import_id)
    what = f"the last add of {file.folder}" if "whole_folder" in request.form else f"the import of {file.name}"
    note = "Whatever it replaced is current again. Translations that were paid for stay."
    if page := ask(Question(heading=f"Undo {what}?", button="Undo", note=note), tried.effects):
        return page
    return follow(project, "undo-import", lambda _: imports.undo(workspace, project, undone))


def _how(project: Project) -> dict[str, Any]:
    form = request.form
    return {
        "role": choice("role", get_args(Role)),
        "options": read_options(),
        "licence": form.get("licence", "").strip()[:200] or None,
        "replace": "replace" in form,
        "retranslate": "retranslate" in form,
        "include": _patterns("include"),
        "exclude": _patterns("exclude"),
        "siblings": groups.siblings(project, are_wanted="siblings" in form),
    }


def _patterns(field: str) -> list[str]:
    return [pattern.strip() for pattern in request.form.get(field, "").split(",") if pattern.strip()]


def _preview(project: Project, paths: list[Path], how: dict[str, Any]) -> ResponseReturnValue:
    """A file that cannot be read stays uploaded too, so that its columns or its encoding can be named."""
    workspace, chosen = services().workspace, {name: request.form[name] for name in _CHOICES if name in request.form}
    form = how["options"].model_dump(exclude_defaults=True) | chosen
    kept = {"uploads": list(map(uploads.key_of, paths)), "form": form}

    def try_it(_: Path) -> dict[str, Any]:
        try:
            return kept | {"report": imports.add(workspace, project, *paths, dry_run=True, **how)}
        except USER_ERRORS as error:
            return kept | {"problem": str(error)}

    return follow(project, groups.job_kind("preview", how["siblings"]), try_it)
