"""What the routes are built from."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from apiflask import APIBlueprint
from flask import g, request, url_for
from pydantic import BaseModel, Field, create_model

from ..store.paging import Page
from ..store.projects import Project
from ..web import background
from ..web.background import Job, Work
from ..web.views import services

PREFIX = "/api/v1"

Accepted = tuple[Job, dict[str, str]]


def for_workspace(topic: str) -> APIBlueprint:
    return APIBlueprint(f"{topic}-workspace", __name__, url_prefix=PREFIX)


def for_project(topic: str) -> APIBlueprint:
    """Its views are given the `project` that the path names."""
    blueprint = APIBlueprint(topic, __name__, url_prefix=f"{PREFIX}/projects/<name>")
    blueprint.before_request(_find_project)
    return blueprint


def accepted(project: Project, kind: str, work: Work, inputs: Sequence[Path] = ()) -> Accepted:
    job = background.submit(services().workspace, project, kind, work, inputs)
    return job, {"Location": url_for("jobs.get_job", name=project.name, job_id=job.id)}


@cache
def page_schema(item: Any) -> type[BaseModel]:
    """`Page[item]`, under a name that OpenAPI allows."""
    return create_model(f"{item.__name__}Page", __base__=Page[item])


def job_schema(result: Any) -> type[BaseModel]:
    """A job, with the shape of its result."""
    once_done: Any = result | None, Field(description="Once done.")
    return create_model(f"{result.__name__}Job", __base__=Job, result=once_done)


def _find_project() -> None:
    arguments = request.view_args or {}
    arguments["project"] = g.project = g.grant.project(services().db, arguments.pop("name"))
