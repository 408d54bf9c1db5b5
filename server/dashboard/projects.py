"""The list of projects, siblings side by side, a new project, and archiving one."""

from functools import partial

from flask import flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..access import allowed
from ..actions import archiving
from ..actions.projects import create
from ..errors import USER_ERRORS
from ..reports.status import status
from ..settings import DEFAULT_MODEL
from ..store.projects import Project
from ..web import groups
from ..web.views import services
from .confirming import Question, ask, effects_of
from .site import back, project_route, site

FIRST_SETTINGS = ("round_sentences", "budget_words", "budget_money", "rate_per_word", "currency")


@site.get("/")
def home() -> str:
    every = [status(services().workspace, project) for project in g.grant.projects(services().db)]
    return render_template("home.html", every=every)


@site.get("/groups/<group>")
def group(group: str) -> str:
    members = groups.members(group)
    every = [status(services().workspace, project) for project in members]
    return render_template("group.html", group=group, first=members[0], every=every)


@site.route("/new", methods=["GET", "POST"])
def new_project() -> ResponseReturnValue:
    g.grant.need_owner()
    if request.method != "POST":
        return render_template("new.html", default_model=DEFAULT_MODEL)
    name, source, target, model = (
        request.form.get(field, "").strip() for field in ("name", "source_lang", "target_lang", "model")
    )
    settings = {field: request.form.get(field, "") for field in FIRST_SETTINGS}
    try:
        allowed.check_new(services().environment, model, settings)
        project, notices = create(services().db, name, source, target, model or None, settings)
    except USER_ERRORS as error:
        g.wrong_fields = getattr(error, "fields", {})
        return render_template("new.html", default_model=DEFAULT_MODEL, problem=str(error)), 400
    g.project = project
    others = groups.siblings(project, are_wanted=bool(project.group_name))
    flash(f"The {'projects are' if others else 'project is'} created. Now add the text to translate.", "good")
    for notice in notices:
        flash(notice, "warn")
    return redirect(url_for(".group", group=name) if others else url_for(".files", name=project.name), 303)


@project_route("/archive", "POST")
def archive(project: Project) -> ResponseReturnValue:
    put_away = partial(archiving.archive, services().db, project)
    note = "Its rounds stop, and any work that is out is cancelled. Nothing is deleted, and you can take it out again."
    if page := ask(
        Question(heading="Archive the project?", button="Archive", note=note), effects_of(project, put_away)
    ):
        return page
    put_away()
    flash(f"{project.name} is archived.", "good")
    return redirect("/", 303)


@project_route("/unarchive", "POST")
def unarchive(project: Project) -> ResponseReturnValue:
    archiving.unarchive(services().db, project)
    return back("The project is out of the archive.")
