"""What was sent out, and sheets for translators who work offline."""

from flask import render_template, request
from flask.typing import ResponseReturnValue

from ...integration.formats import BATCHES
from ...selection import Budget
from ..actions import sheets
from ..errors import NotFound
from ..reports import rounds
from ..settings.loop import MOST_WORDS
from ..store.projects import Project
from ..web.views import services
from ..wording import file_name
from .jobs import follow
from .site import choice, paging, project_route, whole_number
from .uploading import read_options, saved


@project_route("/batches")
def batches(project: Project) -> str:
    return render_template("batches.html", page=rounds.list_batches(services().db, project, paging()))


@project_route("/batches/<int:number>")
def batch(project: Project, number: int) -> str:
    page = rounds.list_tasks(services().db, project, paging(), batch_id=number)
    if not page.total:
        raise NotFound(f"{project.name} has no batch {number}.")
    return render_template("batch.html", number=number, page=page)


@project_route("/batches/export", "POST")
def export_batch(project: Project) -> ResponseReturnValue:
    loop, words = services().loop, whole_number("words", MOST_WORDS)
    name, size = file_name(project.name, f"-batch{choice('format', BATCHES)}"), Budget(None, words) if words else None
    return follow(project, "export-batch", lambda folder: sheets.export_batch(loop, project, folder / name, size))


@project_route("/batches/import", "POST")
def import_batch(project: Project) -> ResponseReturnValue:
    workspace, who, options, path = services().workspace, request.form.get("translator", ""), read_options(), saved()
    return follow(
        project, "import-batch", lambda _: sheets.import_batch(workspace.db, project, path, who, options), [path]
    )
