"""Comparing base models, and changing to one."""

from flask import flash, render_template, request
from flask.typing import ResponseReturnValue

from ..access import allowed
from ..actions import auditions, bases
from ..errors import USER_ERRORS, Forbidden
from ..loop.models.auditioning import sample
from ..reports.auditions import latest, ranked
from ..store.projects import Project
from ..web.views import services
from ..wording import size_in_bytes
from .jobs import follow
from .site import MESSAGE_CHARACTERS, back, project_route, site

site.add_app_template_filter(size_in_bytes)


@project_route("/audition")
def audition(project: Project) -> str:
    return _page(project)


@project_route("/audition", "POST")
def run_audition(project: Project) -> ResponseReturnValue:
    loop, names = services().loop, request.form.get("models", "").replace(",", " ").split()
    try:
        allowed.check_other_models(services().environment, names, project.model)
        sample(loop.db, project)
        may_download = request.form.get("allow_download") == "true"
        listed = auditions.candidates(project, names, may_download=may_download, consent="tick “Allow large downloads”")
    except USER_ERRORS as error:
        return _page(project, str(error)), 403 if isinstance(error, Forbidden) else 400
    return follow(project, "audition", lambda _: ranked(project, auditions.audition(loop, project, listed)))


@project_route("/base", "POST")
def change_base(project: Project) -> ResponseReturnValue:
    model = request.form.get("model", "").strip()
    allowed.check_other_models(services().environment, [model] if model else [], project.model)
    asked = bases.change_base(services().db, project, model)
    for notice in asked.notices:
        flash(notice[:MESSAGE_CHARACTERS], "warn")
    return back(asked.message)


def _page(project: Project, problem: str | None = None) -> str:
    return render_template("audition.html", audition=latest(services().db, project), problem=problem)
