"""Every setting, as one form."""

import json
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, get_args, get_origin

from flask import render_template, request
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError

from ...selection import strategy_names
from ..access import allowed
from ..actions.projects import change_settings, checked_changes
from ..errors import USER_ERRORS, Conflict, RiffleError
from ..settings import GROUPS, ProjectSettings, resolve
from ..store.projects import Project
from ..web.views import services
from .confirming import Question, ask, effects_of
from .site import back, project_route

_SHOWN = TypeAdapter(dict[str, str])


@dataclass(frozen=True)
class Entry:
    name: str
    meaning: str
    default: str
    value: str
    choices: list[str]


@project_route("/settings", "GET", "POST")
def settings(project: Project) -> ResponseReturnValue:
    typed = {name: _as_typed(value) for name, value in project.overrides.items()}
    if request.method != "POST":
        return _form(project, typed, {})
    shown = _shown(typed)
    sent = {name: value.strip() for name, value in request.form.items() if name in ProjectSettings.model_fields}
    # A field that was left as the page showed it says nothing, as someone else may have changed it since.
    edited = {name: value for name, value in sent.items() if value != shown.get(name, "")}
    try:
        for name, value in edited.items():
            if (now := typed.get(name, "")) not in (shown.get(name, ""), value):
                raise Conflict(
                    f"{name} was set to {now or 'its default'} after this page was opened, so nothing is saved. "
                    "Save again to replace that."
                )
        allowed.check_settings(services().environment, project.overrides, edited)
        save = partial(change_settings, services().db, project, checked_changes(project, edited))
        if page := ask(Question(heading="Save the settings?", button="Save"), effects_of(project, save)):
            return page
        save()
    except USER_ERRORS as error:
        return _form(project, typed, edited, str(error)), 400
    return back("The settings are saved." if edited else "You changed no setting.")


def _shown(typed: dict[str, str]) -> dict[str, str]:
    """The values that the form was loaded with."""
    try:
        return _SHOWN.validate_json(request.form["shown"]) if "shown" in request.form else typed
    except ValidationError:
        raise RiffleError("That form is incomplete. Load the page again, and retry.") from None


def _form(project: Project, stored: dict[str, str], edited: dict[str, str], problem: str | None = None) -> str:
    typed = stored | edited
    defaults = resolve({"preset": project.settings.preset}).model_dump(mode="json") | {"preset": "default"}
    groups = {
        title: [
            Entry(name, field.description or "", _as_typed(defaults[name]), typed.get(name, ""), _choices(name))
            for name, field in group.model_fields.items()
        ]
        for title, group in GROUPS.items()
    }
    return render_template("settings.html", groups=groups, problem=problem, shown=json.dumps(stored))


def _as_typed(value: Any) -> str:
    return value if isinstance(value, str) else "none" if value is None else json.dumps(value, ensure_ascii=False)


def _choices(name: str) -> list[str]:
    kind = ProjectSettings.model_fields[name].annotation
    if name == "strategy":
        return list(strategy_names())
    return ["true", "false"] if kind is bool else list(get_args(kind)) if get_origin(kind) is Literal else []
