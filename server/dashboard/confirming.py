"""The page that says what an action will do to money, to work that is out or to the dev set, before it does it."""

from collections.abc import Callable
from typing import Any

from flask import g, render_template, request
from flask.typing import ResponseReturnValue
from pydantic import BaseModel

from ..actions.effects import Effects, watching
from ..store.projects import Project
from ..text import fingerprint
from ..web.background import Work
from ..web.views import services
from .jobs import follow
from .site import came_from


class Question(BaseModel):
    heading: str
    button: str
    note: str = ""
    """With a note, the question is asked even if the action has no effects."""


def ask(question: Question, effects: Effects) -> str | None:
    """The page that sends this request's form again once the lead agrees, or None if the action may go ahead.

    `effects` are those of a dry run. If they have changed since the lead saw them, the lead is asked again.
    """
    mark, agreed = fingerprint(effects.model_dump(exclude={"sentences"})), request.form.get("confirmed")
    if agreed == mark or not (effects.sentences or question.note):
        return None
    g.is_dry_run = True
    return render_template(
        "confirmation.html", form=_form(question, confirmed=mark), effects=effects, has_changed=bool(agreed)
    )


def ask_after_job(project: Project, question: Question, kind: str, dry_run: Work, **fields: str) -> ResponseReturnValue:
    """For a dry run that takes long. Its job's page asks the question, and sends the form again with `fields`."""
    form, g.is_dry_run = _form(question, confirmed="true", **fields), True
    return follow(project, f"try-{kind}", lambda folder: {"form": form, "report": dry_run(folder)})


def effects_of(project: Project, action: Callable[[], object]) -> Effects:
    """A dry run of an action that has none of its own."""
    with watching(services().db, project, dry_run=True) as effects:
        action()
    return effects


def _form(question: Question, **more: str) -> dict[str, Any]:
    fields = {name: value for name, value in request.form.items() if name != "csrf"} | {"came_from": came_from()} | more
    return question.model_dump() | {"action": request.full_path.removesuffix("?"), "fields": fields}
