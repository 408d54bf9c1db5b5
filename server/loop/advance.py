"""Moves a project on. The server, the commands and the simulation all come through here."""

from ...integration.studio.errors import StudioError
from ..store import rounds, segments, tasks
from ..store.projects import Project
from . import requested, steps, stopping
from .context import Loop, Waiting
from .models.champions import ensure_champion
from .work import drafts


def advance(loop: Loop, project: Project) -> bool:
    """Take one step. False if there is none to take, and then the project's `reason` says why."""
    with loop.workspace.lock(f"project-{project.id}"):
        project = loop.fresh(project)
        tasks.expire(loop.db, project.id)
        try:
            moved, reason = _step(loop, project), ""
        except (Waiting, StudioError) as wait:
            moved, reason = False, str(wait)
        loop.db.run(
            "UPDATE projects SET reason = :reason WHERE id = :id AND state = 'running' AND reason != :reason",
            reason=reason,
            id=project.id,
        )
        return moved


def meet_requests(loop: Loop, project: Project) -> bool:
    """Do the training or the rebuild that was asked for, and no other step. False if it must wait."""
    while (project := loop.fresh(project)).train_requested or project.rebuild_requested:
        if not segments.has_dev(loop.db, project.id) or not advance(loop, project):
            return False
    return True


def _step(loop: Loop, project: Project) -> bool:
    round, has_dev = rounds.latest(loop.db, project.id), segments.has_dev(loop.db, project.id)
    is_asked = has_dev and (project.train_requested or project.rebuild_requested)
    if is_asked or (project.champion_id and project.state == "running"):
        ensure_champion(loop, project)
        project = loop.fresh(project)
    if project.rebuild_requested and has_dev:
        requested.train_between_rounds(loop, project, "rebuild")
        return True
    if project.train_requested and has_dev:
        requested.train_now(loop, project, round)
        return True
    if project.state != "running":
        return False
    drafts.refresh(loop, project)
    if round and round.step != "done":
        steps.STEPS[round.step](loop, project, round)
    elif reason := round and stopping.rule_reached(loop.db, project, round.number):
        steps.finish(loop, project, reason)
    else:
        rounds.open_next(loop.db, project.id, round)
    return True
