"""The page that long work is followed on, and its file."""

from collections.abc import Sequence
from pathlib import Path

from flask import Response, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from ..store.projects import Project
from ..web import background
from ..web.views import services
from .site import project_route


def follow(project: Project, kind: str, work: background.Work, inputs: Sequence[Path] = ()) -> ResponseReturnValue:
    started = background.submit(services().workspace, project, kind, work, inputs)
    return redirect(url_for(".job", name=project.name, job_id=started.id), 303)


@project_route("/jobs/<job_id>")
def job(project: Project, job_id: str) -> str:
    return render_template("job.html", job=background.find(services().db, project, job_id))


@project_route("/jobs/<job_id>/file")
def job_file(project: Project, job_id: str) -> Response:
    found = background.find(services().db, project, job_id)
    return send_file(background.file_of(services().workspace, found), as_attachment=True)
