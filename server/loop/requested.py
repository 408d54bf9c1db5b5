"""Trainings that a lead, a retraction or damage asks for, out of a round's turn."""

from ..store import rounds, tasks
from ..store.projects import Project
from ..store.rounds import Round
from . import steps
from .context import Loop
from .models import learning
from .models.scoring import score_champion


def train_now(loop: Loop, project: Project, round: Round | None) -> None:
    """Train on what is in, whatever the share, the wait and the window. Nothing new is ordered."""
    db = loop.db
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
        train_between_rounds(loop, project, "extra")
    db.change("projects", project.id, train_requested=False)


def train_between_rounds(loop: Loop, project: Project, kind: str) -> None:
    last_retraction = "SELECT count(*) + count(undone_at) FROM retractions WHERE project_id = :project"
    seen = loop.db.value(last_retraction, project=project.id)
    learning.learn(loop, project, kind)
    score_champion(loop, project)
    # A retraction that came meanwhile needs a rebuild of its own.
    loop.db.run(
        f"UPDATE projects SET rebuild_requested = 0 WHERE id = :project AND ({last_retraction}) = :seen",
        project=project.id,
        seen=seen,
    )
