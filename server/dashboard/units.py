"""A file's units, where a lead corrects one."""

from functools import partial

from flask import flash, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from ..actions import corrections
from ..errors import USER_ERRORS
from ..reports.units import list_units
from ..store import imports
from ..store.projects import Project
from ..web.views import services
from .confirming import Question, ask, effects_of
from .site import paging, project_route


@project_route("/files/<int:import_id>")
def units(project: Project, import_id: int) -> str:
    return _page(project, import_id)


@project_route("/files/<int:import_id>/units/<int:number>", "POST")
def correct(project: Project, import_id: int, number: int) -> ResponseReturnValue:
    # A browser sends each line break of a text area as CR LF.
    text = None if "take_back" in request.form else request.form.get("text", "").replace("\r\n", "\n")
    store = partial(corrections.correct, services().db, project, import_id, number, text, g.grant.holder)
    verb = "Take back the correction of" if text is None else "Correct"
    try:
        if page := ask(Question(heading=f"{verb} unit {number}?", button="Go on"), effects_of(project, store)):
            return page
        store()
    except USER_ERRORS as error:
        return _page(project, import_id, refused={"number": number, "text": text, "problem": str(error)}), 400
    flash(f"The correction of unit {number} is {'taken back' if text is None else 'stored'}.", "good")
    place = {name: request.args.get(name) for name in ("search", "page")}
    return redirect(url_for(".units", name=project.name, import_id=import_id, **place), 303)  # pyright: ignore[reportArgumentType]


def _page(project: Project, import_id: int, refused: dict[str, object] | None = None) -> str:
    """`refused` keeps what was typed, so that it can be put right."""
    db = services().db
    file = imports.find(db, project, import_id)
    page = list_units(db, project, import_id, paging(), request.args.get("search", ""))
    return render_template("units.html", file=file, page=page, refused=refused)
