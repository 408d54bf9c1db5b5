"""The settings as one form: those that most leads need, and the rest folded away."""

import json
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, get_args, get_origin

from flask import g, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import TypeAdapter, ValidationError

from ...selection import strategy_names
from ...training.metric_names import metric_names
from ..access import allowed
from ..actions.projects import change_settings, checked_changes
from ..errors import USER_ERRORS, Forbidden, RiffleError, WrongSettings
from ..settings import GROUPS, ProjectSettings, merge, resolve
from ..store.projects import Project
from ..web.messages import MAIN_SETTINGS
from ..web.views import services
from .confirming import Question, ask, effects_of
from .site import back, project_route

_SHOWN = TypeAdapter(dict[str, str])


@dataclass(frozen=True)
class Entry:
    name: str
    label: str | None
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
        _check(project, edited, typed, shown)
        save = partial(change_settings, services().db, project, checked_changes(project, edited))
        if page := ask(Question(heading="Save the settings?", button="Save"), effects_of(project, save)):
            return page
        save()
    except USER_ERRORS as error:
        # A refusal for the project's state names a setting, or its subject, such as the budget.
        named = {name: str(error) for name in edited if name.partition("_")[0] in str(error)}
        g.wrong_fields = error.fields if isinstance(error, WrongSettings) else named
        is_marked = g.wrong_fields and "" not in g.wrong_fields
        return _form(project, typed, edited, None if is_marked else str(error)), 400
    return back("The settings are saved." if edited else "You changed no setting.")


def _check(project: Project, edited: dict[str, str], stored: dict[str, str], shown: dict[str, str]) -> None:
    """Finds every wrong field, and not just the first."""
    wrong = {}
    for name, value in edited.items():
        if (now := stored.get(name, "")) not in (shown.get(name, ""), value):
            wrong[name] = (
                f"It was set to {now or 'its default'} after this page was opened. Save again to replace that."
            )
        try:
            with suppress(WrongSettings):  # which is found below, beside the other settings
                allowed.check_settings(services().environment, project.overrides, {name: value})
        except Forbidden as error:
            wrong[name] = str(error)
    try:
        merge(project.overrides, edited)
    except WrongSettings as error:
        wrong |= error.fields
    if wrong:
        raise WrongSettings(wrong)
    allowed.check_settings(services().environment, project.overrides, edited)


def _shown(typed: dict[str, str]) -> dict[str, str]:
    """The values that the form was loaded with."""
    try:
        return _SHOWN.validate_json(request.form["shown"]) if "shown" in request.form else typed
    except ValidationError:
        raise RiffleError("That form is incomplete. Load the page again, and retry.") from None


def _form(project: Project, stored: dict[str, str], edited: dict[str, str], problem: str | None = None) -> str:
    typed = stored | edited
    defaults = resolve({"preset": project.settings.preset}).model_dump(mode="json") | {"preset": "default"}

    def entry(name: str) -> Entry:
        meaning, default = ProjectSettings.model_fields[name].description or "", _as_typed(defaults[name])
        return Entry(name, MAIN_SETTINGS.get(name), meaning, default, typed.get(name, ""), _choices(name))

    groups = {
        title: [entry(name) for name in group.model_fields if name not in MAIN_SETTINGS]
        for title, group in GROUPS.items()
    }
    main, shown = list(map(entry, MAIN_SETTINGS)), json.dumps(stored)
    return render_template("settings.html", main=main, groups=groups, problem=problem, shown=shown)


def _as_typed(value: Any) -> str:
    return value if isinstance(value, str) else "none" if value is None else json.dumps(value, ensure_ascii=False)


def _choices(name: str) -> list[str]:
    kind = ProjectSettings.model_fields[name].annotation
    if name == "strategy":
        return list(strategy_names())
    if name == "dev_metric":
        return metric_names()
    return ["true", "false"] if kind is bool else list(get_args(kind)) if get_origin(kind) is Literal else []
