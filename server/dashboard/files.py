"""A project's files, their deliveries and exports."""

from pathlib import Path
from typing import get_args

from flask import render_template, request
from flask.typing import ResponseReturnValue

from ...integration.formats import WRITABLE
from ..actions import documents, exports
from ..actions.delivering.names import download_name
from ..actions.delivering.report import Delivery
from ..reports import records
from ..store.imports import find
from ..store.paging import Paging
from ..store.projects import Project
from ..web import background, groups
from ..web.files import list_files
from ..web.views import services
from ..wording import file_name
from .jobs import follow
from .site import choice, paging, project_route, share

FILES_A_PAGE = 50


@project_route("/files")
def files(project: Project) -> str:
    db = services().db
    jobs = background.list_jobs(db, project, Paging()).items
    return render_template(
        "files.html",
        files=list_files(db, project, paging(per_page=FILES_A_PAGE), request.args.get("search", "")),
        downloads=[job for job in jobs if groups.shown(project, job).file][:5],
        writable=WRITABLE,
    )


@project_route("/files/history")
def history(project: Project) -> str:
    return render_template("history.html", imports=records.list_imports(services().db, project, paging()))


@project_route("/deliver", "POST")
def deliver_all(project: Project) -> ResponseReturnValue:
    loop, others = services().loop, groups.siblings(project, are_wanted="siblings" in request.form)
    name, pattern = groups.delivery_name(project, others), request.form.get("names", "").strip()[:200]
    least = share("min_confidence")

    def write(folder: Path) -> Delivery:
        return documents.deliver_all(loop, [project, *others], folder / name, pattern, least)

    return follow(project, groups.job_kind("deliver-all", others), write)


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
