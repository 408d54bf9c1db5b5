"""The loop's state machine: which step a project takes next, and taking it.

The server, the commands and the simulation all come through here.
"""

from collections.abc import Callable

from ...integration.studio.errors import StudioError
from ..store import projects, recalls, rounds
from ..store.database import Database
from ..store.projects import Project
from ..store.rounds import Round
from . import steps
from .context import Loop, Waiting
from .models import base_change
from .models.champions import ensure_champion
from .models.holding_out import can_measure
from .models.hosting import check_server
from .work import drafts

Step = Callable[[Loop, Project], None]

_ROUND_STEPS: dict[rounds.Step, Step] = {
    "selecting": steps.selecting,
    "publishing": steps.publishing,
    "translating": steps.translating,
    "training": steps.training,
    "done": steps.ending,
}


def next_step(db: Database, project: Project) -> Step | None:
    """It follows from what is stored alone. A training that was asked for is taken even by a paused project."""
    round = rounds.latest(db, project.id)
    if project.requested == "base":
        return base_change.change
    if project.requested and can_measure(db, project):
        return (
            steps.training_between_rounds if project.requested == "rebuild" else _towards_training(db, project, round)
        )
    if project.state != "running":
        return None
    return _ROUND_STEPS[round.step] if round else steps.opening


def _towards_training(db: Database, project: Project, round: Round | None) -> Step:
    """Answers are learned in a round, so that they get their point on the curve. Nothing new is ordered."""
    if round is None:
        return steps.opening
    if round.step == "training":
        return steps.training
    has_answers = steps.has_answers(db, project, round)
    if round.step == "done":
        return steps.opening if has_answers else steps.training_between_rounds
    return steps.closing_early if has_answers or round.number == 0 else steps.training_between_rounds


def advance(loop: Loop, project: Project) -> bool:
    """Take one step. False if there is none to take, and then the project's `reason` says why."""
    with loop.workspace.lock(f"project-{project.id}"):
        recalls.expire(loop.db, project.id)
        try:
            moved, reason = _take_step(loop, loop.fresh(project)), ""
        except (Waiting, StudioError) as wait:
            moved, reason = False, str(wait)
        projects.set_reason_if_running(loop.db, project.id, reason)
        return moved


def meet_requests(loop: Loop, project: Project) -> bool:
    """Take steps until no training is asked for. False if it must wait."""
    while (project := loop.fresh(project)).requested:
        if not (project.requested == "base" or can_measure(loop.db, project)) or not advance(loop, project):
            return False
    return True


def _take_step(loop: Loop, project: Project) -> bool:
    if next_step(loop.db, project) is None:
        return False
    ensure_champion(loop, project)  # replacing a damaged one asks for a rebuild, which then comes first
    project = loop.fresh(project)
    if not project.requested:
        drafts.refresh(loop, project)
    if step := next_step(loop.db, project):
        if step is steps.selecting:
            check_server(loop, project)
        step(loop, project)
    return step is not None
