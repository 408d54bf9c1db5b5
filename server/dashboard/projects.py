"""The list of projects, siblings side by side, and a new project."""

from flask import flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..access import allowed
from ..actions.projects import create
from ..errors import USER_ERRORS
from ..reports.status import status
from ..settings import DEFAULT_MODEL
from ..web import groups
from ..web.views import services
from .site import site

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
        return render_template("new.html", default_model=DEFAULT_MODEL, problem=str(error)), 400
    g.project = project
    others = groups.siblings(project, are_wanted=bool(project.group_name))
    flash(f"The {'projects are' if others else 'project is'} created. Now add the text to translate.", "good")
    for notice in notices:
        flash(notice, "warn")
    return redirect(url_for(".group", group=name) if others else url_for(".files", name=project.name), 303)
