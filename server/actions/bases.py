"""Changing a project's base model."""

from dataclasses import dataclass, replace

from ...training.models.inspection import check_reachable
from ..errors import Conflict, RiffleError
from ..loop import readiness
from ..loop.models import base_change, holding_out
from ..loop.round_cost import cost_notices
from ..store import events, projects
from ..store.database import Database
from ..store.projects import Project
from .projects import checked_base, located


@dataclass(frozen=True)
class BaseRequest:
    will_train: bool
    message: str
    notices: list[str]


def change_base(db: Database, project: Project, model: str) -> BaseRequest:
    """It replaces a change that is still waiting. Naming the present base model takes that change back."""
    if not model.strip():
        raise RiffleError("Name the new base model.")
    spec = replace(project.base_spec, location=located(model.strip()))
    if spec.location == project.model:
        waiting = projects.request_ids(db, project.id, "base")
        projects.close_requests(db, waiting)
        undone = f" The change to {project.next_model} is taken back." if waiting else ""
        return BaseRequest(False, f"The base model stays {project.model}.{undone}", [])
    project.check_not_archived()
    info = checked_base(spec, project.settings)
    if project.champion_id:
        check_reachable(spec.location)
    notices = [*info.notices, *cost_notices(db, spec, project.settings)]
    with db.write():
        project = projects.by_id(db, project.id)
        if not (base_change.has_nothing_to_beat(db, project) or holding_out.can_measure(db, project)):
            raise Conflict(f"A new base model has to win on dev. {readiness.dev_set_wait(db, project)}")
        for notice in info.notices:
            events.record(db, project.id, "notice", notice)
        if project.champion_id is None:
            projects.update(db, project.id, model=spec.location, model_licence=info.licence)
            events.record(db, project.id, "notice", message := f"The base model is now {spec.location}.")
            return BaseRequest(False, message, notices)
        state = "paused" if project.state == "failed" else project.state
        projects.update(db, project.id, state=state, failures=0, retry_at=None)
        projects.request_base(db, project.id, spec.location, info.licence)
    message = f"{spec.location} will learn the project's translations. It takes over only if it beats the champion."
    return BaseRequest(True, message, notices)
