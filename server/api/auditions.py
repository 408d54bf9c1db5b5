"""Auditions, and changing the base model."""

from typing import Annotated

from pydantic import BaseModel, Field

from ..access import allowed
from ..actions import auditions as actions
from ..actions.bases import change_base
from ..errors import NotFound
from ..loop.models.auditioning import sample
from ..reports.auditions import Audition, latest, ranked
from ..reports.status import Status, status
from ..store.projects import Project
from ..web.views import services
from .inputs import Input
from .routing import Accepted, accepted, for_project, job_schema

ModelName = Annotated[str, Field(min_length=1, max_length=250)]

routes = for_project("auditions")


class AuditionRequest(Input):
    models: list[ModelName] = Field(
        default=[],
        max_length=actions.MOST_MODELS,
        description="Models that the operator allows. By default, those that cover the languages.",
    )
    allow_download: bool = Field(default=False, description="Without it, a download of 500 MB or more gets a 409.")


class NewBase(Input):
    model: ModelName = Field(description="One that the operator allows. The present one takes a waiting change back.")


class BaseChange(BaseModel):
    message: str
    notices: list[str] = Field(description="What to know about the model: its licence, languages and cost.")
    status: Status


@routes.post("/audition")
@routes.input(AuditionRequest, arg_name="asked")
@routes.output(job_schema(Audition), status_code=202)
def run_audition(project: Project, asked: AuditionRequest) -> Accepted:
    """Compare base models on the project's translations, before and after a quick fine-tune

    It changes neither the base model nor the champion."""
    loop = services().loop
    allowed.check_other_models(services().environment, asked.models, project.model)
    sample(loop.db, project)
    listed = actions.candidates(project, asked.models, may_download=asked.allow_download, consent="set allow_download")
    return accepted(project, "audition", lambda _: ranked(project, actions.audition(loop, project, listed)))


@routes.get("/audition")
@routes.output(Audition)
def get_audition(project: Project) -> Audition:
    """Get the ranking of every model that was auditioned on the same translations as the last one"""
    if (found := latest(services().db, project)) is None:
        raise NotFound(f"{project.name} has had no audition.")
    return found


@routes.post("/base")
@routes.input(NewBase, arg_name="new")
@routes.output(BaseChange)
def set_base(project: Project, new: NewBase) -> BaseChange:
    """Change the base model, and keep every translation

    The new one takes over only by winning on dev. The status has `next_model` until then, and an event the outcome."""
    tools = services()
    allowed.check_other_models(tools.environment, [new.model], project.model)
    asked = change_base(tools.db, project, new.model)
    now = status(tools.workspace, tools.loop.fresh(project))
    return BaseChange(message=asked.message, notices=asked.notices, status=now)
