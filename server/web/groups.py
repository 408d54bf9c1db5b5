"""Sibling projects, as far as the caller's token reaches."""

from flask import g

from ..errors import Conflict, Forbidden, NotFound
from ..store import projects
from ..store.projects import Project
from ..wording import file_name
from .background import Job
from .views import services

_OF_A_GROUP = "-group"
_PART_ONLY = "This token is limited to some projects, and that needs one for the whole group."


def members(group: str) -> list[Project]:
    """A group with no project inside the grant does not seem to exist."""
    if found := [each for each in g.grant.projects(services().db) if each.group_name == group]:
        return found
    raise NotFound(f"There is no group of projects called {group!r:.80}.")


def is_granted_whole(project: Project) -> bool:
    granted = g.grant.project_ids
    return granted is None or all(each.id in granted for each in projects.in_group(services().db, project.group_name))


def siblings(project: Project, *, are_wanted: bool) -> list[Project]:
    """The group's other projects, if the request is for them too. It then enters their audit logs."""
    if not are_wanted:
        return []
    if not project.group_name:
        raise Conflict(f"{project.name} has no siblings in other languages. Leave that option out.")
    if not is_granted_whole(project):
        raise Forbidden(_PART_ONLY)
    g.siblings = [each for each in members(project.group_name) if each.id != project.id]
    return g.siblings


def delivery_name(project: Project, others: list[Project]) -> str:
    return file_name(project.group_name if others and project.group_name else project.name, "-delivery")


def job_kind(kind: str, others: list[Project]) -> str:
    """A job is stored under one project. Its kind tells that its result and its file are the siblings' too."""
    return kind + _OF_A_GROUP if others else kind


def shown(project: Project, job: Job) -> Job:
    """The job, without what a token for part of the group may not see."""
    if not job.kind.endswith(_OF_A_GROUP) or is_granted_whole(project):
        return job
    return job.model_copy(update={"result": None, "file": None, "error": _PART_ONLY})
