"""Rounds, their trainings with every candidate, and the batches that went out."""

from pydantic import BaseModel, Field

from ...training.results import Candidate, Schedule
from ..errors import NotFound
from ..store import batches, rounds, tasks, trainings
from ..store.database import Database
from ..store.paging import Page, Paging
from ..store.projects import Project
from ..store.rounds import Step
from .models import Score, score_of


class Training(BaseModel):
    id: int
    kind: trainings.ForwardKind
    round: int | None
    pairs: int
    seed: int
    promoted: bool
    checkpoint_id: int | None
    old_champion_chrf: float
    gain_interval: tuple[float, float] | None = Field(description="Of the winner over the old champion: 95%, paired.")
    schedule: Schedule | None = Field(description="None for a hosted model.")
    candidates: list[Candidate]
    created_at: str


class RoundInfo(BaseModel):
    number: int
    step: Step
    sentences: int | None = Field(description="Cumulative, as is `words`; set when its training starts.")
    words: int | None
    champion_id: int | None
    dev: Score | None
    test: Score | None
    trainings: list[Training]
    created_at: str
    published_at: str | None
    finished_at: str | None


class BatchInfo(BaseModel):
    id: int
    purpose: batches.Purpose
    tasks: int
    answered: int
    open: int
    words: int
    unpaid: int = Field(description="Late answers that no budget was free for.")
    translator: str | None = Field(description="Whom it is meant for, if anyone.")
    is_sheet: bool
    expires_at: str | None = Field(description="Until when a sheet's rows are reserved.")
    strategy: str | None = None
    considered: int | None = None
    held_back: dict[str, int] = Field(default={}, description="Segments that were not worth paying for, by reason.")
    created_at: str


class TaskInfo(BaseModel):
    uid: str
    batch_id: int
    round: int | None
    kind: tasks.Kind
    role: tasks.Role
    state: tasks.State
    channel: tasks.Channel | None
    rank: int | None
    score: float | None = Field(description="The strategy's own measure at the moment of the pick.")
    source: str
    draft: str | None
    words: int
    translator: str | None


def list_rounds(db: Database, project: Project, paging: Paging | None = None) -> Page[RoundInfo]:
    """Newest first, as are the other lists here."""
    return rounds.page(db, project.id, paging).map(lambda round: _described(db, round))


def one_round(db: Database, project: Project, number: int) -> RoundInfo:
    if round := rounds.numbered(db, project.id, number):
        return _described(db, round)
    raise NotFound(f"{project.name} has no round {number}.")


def list_trainings(db: Database, project: Project, paging: Paging | None = None) -> Page[Training]:
    """Those between rounds too, but not those of back-translation's reverse model."""
    return trainings.page(db, project.id, paging).shown_as(Training)


def list_batches(db: Database, project: Project, paging: Paging | None = None) -> Page[BatchInfo]:
    return batches.page(db, project.id, paging).shown_as(BatchInfo)


def one_batch(db: Database, project: Project, batch_id: int) -> BatchInfo:
    return BatchInfo.model_validate(batches.by_id(db, project, batch_id), from_attributes=True)


def list_tasks(
    db: Database,
    project: Project,
    paging: Paging | None = None,
    *,
    batch_id: int | None = None,
    round: int | None = None,
) -> Page[TaskInfo]:
    """The picks, each with its rank, score and draft."""
    return tasks.page(db, project.id, paging, batch_id, round).shown_as(TaskInfo)


def _described(db: Database, round: rounds.Round) -> RoundInfo:
    own = [Training(**vars(each)) for each in trainings.of_round(db, round.project_id, round.id)]
    return RoundInfo(
        **vars(round), dev=score_of(db, round.dev_score_id), test=score_of(db, round.test_score_id), trainings=own
    )
