"""A file's priority, and finishing a file."""

from pathlib import Path
from typing import get_args

from flask import request
from flask.typing import ResponseReturnValue

from ...integration.formats import BATCHES
from ..actions import priorities, sheets
from ..store.imports import find_with_units
from ..store.priorities import Priority, of_files
from ..store.projects import Project
from ..web.views import services
from ..wording import file_name
from .confirming import Question, ask_after_job
from .jobs import follow
from .site import back, choice, project_route, site


@site.app_template_global()
def priority_of(project: Project, name: str) -> Priority:
    return of_files(services().db, project.id).get(name, "normal")


@site.app_template_global()
def ways_to_send(project: Project) -> list[tuple[str, str]]:
    in_studio = [("studio", "Label Studio")] if services().studio and project.settings.use_studio else []
    return in_studio + [(suffix, f"a sheet ({suffix})") for suffix in BATCHES]


@project_route("/files/<int:import_id>/priority", "POST")
def set_priority(project: Project, import_id: int) -> ResponseReturnValue:
    done = priorities.set_priority(services().db, project, import_id, choice("priority", get_args(Priority)))
    return back(" ".join([f"{done.file} has the priority {done.priority}.", *done.notes]))


@project_route("/files/<int:import_id>/finish", "POST")
def finish_file(project: Project, import_id: int) -> ResponseReturnValue:
    loop, file = services().loop, find_with_units(services().db, project, import_id)
    way, who = choice("way", ("studio", *BATCHES)), request.form.get("translator", "").strip() or None
    dry_run, kind = "confirmed" not in request.form, "finish" if way == "studio" else "export-batch"

    def send(folder: Path) -> object:
        if way == "studio":
            return priorities.finish(loop, project, file.id, dry_run=dry_run)
        out = folder / file_name(project.name, f"-batch{way}")
        return sheets.export_batch(loop, project, out, translator=who, finish=file.id, dry_run=dry_run)

    if dry_run:
        return ask_after_job(project, Question(heading=f"Have people finish {file.name}?", button="Order"), kind, send)
    return follow(project, kind, send)
