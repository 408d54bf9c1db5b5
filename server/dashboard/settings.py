"""Every setting, as one form."""

import json
from dataclasses import dataclass
from typing import Any, Literal, get_args, get_origin

from flask import render_template, request
from flask.typing import ResponseReturnValue

from ...selection import strategy_names
from ..access import allowed
from ..actions.projects import change_settings
from ..errors import USER_ERRORS
from ..settings import GROUPS, ProjectSettings, resolve
from ..store.projects import Project
from ..web.views import services
from .site import back, project_route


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
        return _form(project, typed)
    sent = {name: value for name, value in request.form.items() if name in ProjectSettings.model_fields}
    try:
        allowed.check_settings(services().environment, project.overrides, sent)
        change_settings(services().db, project, sent)
    except USER_ERRORS as error:
        return _form(project, typed | sent, str(error)), 400
    return back("The settings are saved.")


def _form(project: Project, typed: dict[str, str], problem: str | None = None) -> str:
    defaults = resolve({"preset": project.settings.preset}).model_dump(mode="json") | {"preset": "default"}
    groups = {
        title: [
            Entry(name, field.description or "", _as_typed(defaults[name]), typed.get(name, ""), _choices(name))
            for name, field in group.model_fields.items()
        ]
        for title, group in GROUPS.items()
    }
    return render_template("settings.html", groups=groups, problem=problem)


def _as_typed(value: Any) -> str:
    return value if isinstance(value, str) else "none" if value is None else json.dumps(value, ensure_ascii=False)


def _choices(name: str) -> list[str]:
    kind = ProjectSettings.model_fields[name].annotation
    if name == "strategy":
        return list(strategy_names())
    return ["true", "false"] if kind is bool else list(get_args(kind)) if get_origin(kind) is Literal else []
