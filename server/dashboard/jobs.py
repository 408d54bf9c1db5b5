"""The page that long work is followed on, and its file."""

import json
from collections.abc import Sequence
from pathlib import Path

from flask import Response, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from ..errors import NotFound
from ..store.projects import Project
from ..web import background, groups
from ..web.views import download, services
from ..wording import file_name
from .site import project_route


def follow(project: Project, kind: str, work: background.Work, inputs: Sequence[Path] = ()) -> ResponseReturnValue:
    started = background.submit(services().workspace, project, kind, work, inputs)
    return redirect(url_for(".job", name=project.name, job_id=started.id), 303)


def find_job(project: Project, job_id: str) -> background.Job:
    return groups.shown(project, background.find(services().db, project, job_id))


@project_route("/jobs/<job_id>")
def job(project: Project, job_id: str) -> str:
    return render_template("job.html", job=find_job(project, job_id))


@project_route("/jobs/<job_id>/file")
def job_file(project: Project, job_id: str) -> Response:
    return send_file(background.file_of(services().workspace, find_job(project, job_id)), as_attachment=True)


@project_route("/jobs/<job_id>/report")
def job_report(project: Project, job_id: str) -> Response:
    found = find_job(project, job_id)
    if found.result is None:
        raise NotFound(found.error or "The job is still running, so it has no report yet.")

    def write(out: Path) -> None:
        out.write_text(json.dumps(found.result, ensure_ascii=False, indent=2), encoding="utf-8")

    return download(file_name(project.name, "-report.json"), write)
