"""The glossary: replacing and clearing it after a preview, and going back to the one before."""

from pathlib import Path
from typing import Any

from flask import render_template, request
from flask.typing import ResponseReturnValue

from ...integration.formats import ReadOptions
from ..actions import glossary
from ..errors import Conflict
from ..reports import records
from ..store import terms
from ..store.projects import Project
from ..web import uploads
from ..web.views import services
from .jobs import find_job, follow
from .site import paging, project_route
from .uploading import read_options, saved


@project_route("/glossary")
def show_glossary(project: Project) -> str:
    db = services().db
    return render_template(
        "glossary.html", terms=records.list_terms(db, project, paging()), can_undo=terms.can_undo(db, project.id)
    )


@project_route("/glossary", "POST")
def preview_glossary(project: Project) -> ResponseReturnValue:
    workspace, options, path = services().workspace, read_options(), saved()

    def preview(_: Path) -> dict[str, Any]:
        change = glossary.replace(workspace.db, project, path, options, dry_run=True)
        return change.model_dump() | {"upload": f"{path.parent.name}/{path.name}", "options": options.model_dump()}

    return follow(project, "set-glossary", preview)


@project_route("/jobs/<job_id>/glossary", "POST")
def replace_glossary(project: Project, job_id: str) -> ResponseReturnValue:
    workspace, preview = services().workspace, find_job(project, job_id).result or {}
    if "upload" not in preview or not (path := workspace.folder(uploads.FOLDER) / preview["upload"]).exists():
        raise Conflict("That upload has been used already, or has expired. Upload the file again.")
    options = ReadOptions(**preview["options"])
    return follow(project, "set-glossary", lambda _: glossary.replace(workspace.db, project, path, options), [path])


@project_route("/glossary/clear", "POST")
def clear_glossary(project: Project) -> ResponseReturnValue:
    workspace, dry_run = services().workspace, "dry_run" in request.form
    return follow(project, "clear-glossary", lambda _: glossary.clear(workspace.db, project, dry_run=dry_run))


@project_route("/glossary/undo", "POST")
def undo_glossary(project: Project) -> ResponseReturnValue:
    workspace, dry_run = services().workspace, "dry_run" in request.form
    return follow(project, "undo-glossary", lambda _: glossary.undo(workspace.db, project, dry_run=dry_run))
