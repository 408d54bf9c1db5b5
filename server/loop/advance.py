"""Moves a project on. The server, the commands and the simulation all come through here."""

from ...integration.studio.errors import StudioError
from ..store import rounds, segments, tasks
from ..store.projects import Project
from ..store.rounds import Round
from . import drafts, learning, steps, stopping
from .base import ensure_champion
from .context import Loop, Waiting
from .scoring import score_champion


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


def advance_until_waiting(loop: Loop, project: Project) -> None:
    while advance(loop, project):
        pass


def meet_requests(loop: Loop, project: Project) -> bool:
    """Do the training or the rebuild that was asked for, and no other step. False if it must wait."""
    while (project := loop.fresh(project)).train_requested or project.rebuild_requested:
        if not _has_dev(loop, project) or not advance(loop, project):
            return False
    return True


def _has_dev(loop: Loop, project: Project) -> bool:
    return segments.size(loop.db, project.id, "dev", "translated").segments > 0


def _step(loop: Loop, project: Project) -> bool:
    if project.champion_id and (project.state == "running" or project.train_requested or project.rebuild_requested):
        ensure_champion(loop, project)
        project = loop.fresh(project)
    round = rounds.latest(loop.db, project.id)
    has_dev = _has_dev(loop, project)
    if project.rebuild_requested and has_dev:
        _train_between_rounds(loop, project, "rebuild")
        return True
    if project.train_requested and has_dev:
        _train_now(loop, project, round)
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


def _train_now(loop: Loop, project: Project, round: Round | None) -> None:
    """Train on what is in, whatever the share, the wait and the window. Nothing new is ordered."""
    db = loop.db
    ensure_champion(loop, project)
    project = loop.fresh(project)
    answered = f"state = 'answered' AND role = 'labeled' AND (({steps.LOOSE}) OR round_id = :round)"
    is_open = round is not None and round.step != "done"
    has_answers = tasks.where(db, project.id, answered, round=round.id if round and is_open else None)
    if round is None or (has_answers and not is_open):
        rounds.open_next(db, project.id, round)
        return
    if is_open and (has_answers or round.number == 0):
        if round.number > 0:
            steps.adopt(db, project, round, f"{steps.LOOSE} AND state = 'answered'")
        steps.release_reserve(db, project)
        db.change("rounds", round.id, step="training")
        steps.training(loop, project, round)
        if round.number == 0:
            return  # answers from sheets may be waiting for round 1
    else:
        _train_between_rounds(loop, project, "extra")
    db.change("projects", project.id, train_requested=False)


def _train_between_rounds(loop: Loop, project: Project, kind: str) -> None:
    last_retraction = "SELECT count(*) + count(undone_at) FROM retractions WHERE project_id = :project"
    seen = loop.db.value(last_retraction, project=project.id)
    ensure_champion(loop, project)
    learning.learn(loop, project, kind)
    score_champion(loop, project)
    # A retraction that came meanwhile needs a rebuild of its own.
    loop.db.run(
        f"UPDATE projects SET rebuild_requested = 0 WHERE id = :project AND ({last_retraction}) = :seen",
        project=project.id,
        seen=seen,
    )
