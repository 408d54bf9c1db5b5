"""Rounds, their trainings with every candidate, and the batches that went out."""

import json
from typing import Literal

from pydantic import BaseModel, Field

from ...training.results import Candidate, Schedule
from ..errors import NotFound
from ..store.database import Database, Row
from ..store.paging import Page, Paging, page_of_rows
from ..store.projects import Project
from ..store.rounds import Step
from .models import Score, score_of

_ROUNDS = "SELECT * FROM rounds WHERE project_id = :project"
_TRAININGS = """SELECT *, (SELECT number FROM rounds WHERE id = round_id) AS round FROM trainings
    WHERE project_id = :project AND kind NOT LIKE 'reverse%'"""


class Training(BaseModel):
    id: int
    kind: Literal["background", "imported", "round", "rebuild", "extra", "synthetic", "final"]
    round: int | None
    pairs: int
    seed: int
    promoted: bool
    checkpoint_id: int | None
    old_champion_chrf: float
    gain_interval: tuple[float, float] | None = Field(description="Of the winner over the old champion: 95%, paired.")
    schedule: Schedule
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
    purpose: Literal["train", "dev", "test", "reserve", "offline", "review", "redo", "second", "recovered"]
    tasks: int
    answered: int
    open: int
    words: int
    strategy: str | None = None
    considered: int | None = None
    held_back: dict[str, int] = Field(default={}, description="Segments that were not worth paying for, by reason.")
    created_at: str


class TaskInfo(BaseModel):
    uid: str
    batch_id: int
    round: int | None
    kind: Literal["translate", "second", "review"]
    role: Literal["labeled", "dev", "test"]
    state: Literal["new", "open", "answered", "skipped", "bad_source", "empty", "withdrawn"]
    channel: Literal["studio", "sheet", "oracle"] | None
    rank: int | None
    score: float | None = Field(description="The strategy's own measure at the moment of the pick.")
    source: str
    draft: str | None
    words: int
    translator: str | None


def list_rounds(db: Database, project: Project, paging: Paging | None = None) -> Page[RoundInfo]:
    """Newest first, as are the other lists here."""
    return page_of_rows(db, paging, lambda row: _round(db, row), f"{_ROUNDS} ORDER BY number DESC", project=project.id)


def one_round(db: Database, project: Project, number: int) -> RoundInfo:
    if row := db.row(f"{_ROUNDS} AND number = :number", project=project.id, number=str(number)):
        return _round(db, row)
    raise NotFound(f"{project.name} has no round {number}.")


def list_trainings(db: Database, project: Project, paging: Paging | None = None) -> Page[Training]:
    """Those between rounds too, but not those of back-translation's reverse model."""
    return page_of_rows(db, paging, _training, f"{_TRAININGS} ORDER BY id DESC", project=project.id)


def list_batches(db: Database, project: Project, paging: Paging | None = None) -> Page[BatchInfo]:
    sql = """SELECT b.id, b.purpose, b.selection, b.created_at, count(*) AS tasks, sum(k.words) AS words,
        sum(k.state = 'answered') AS answered, sum(k.state IN ('new', 'open')) AS open
        FROM batches b JOIN tasks k ON k.batch_id = b.id WHERE b.project_id = :project
        GROUP BY b.id ORDER BY b.id DESC"""
    return page_of_rows(
        db, paging, lambda row: BatchInfo(**row, **json.loads(row["selection"] or "{}")), sql, project=project.id
    )


def list_tasks(
    db: Database,
    project: Project,
    paging: Paging | None = None,
    *,
    batch_id: int | None = None,
    round: int | None = None,
) -> Page[TaskInfo]:
    """The picks, each with its rank, score and draft."""
    sql = """SELECT k.*, s.text AS source, r.number AS round FROM tasks k JOIN segments s ON s.id = k.segment_id
        LEFT JOIN rounds r ON r.id = k.round_id WHERE k.project_id = :project
        AND (:batch IS NULL OR k.batch_id = :batch) AND (:round IS NULL OR r.number = :round)
        ORDER BY k.batch_id DESC, k.id"""
    chosen = {name: None if number is None else str(number) for name, number in (("batch", batch_id), ("round", round))}
    return page_of_rows(db, paging, TaskInfo.model_validate, sql, project=project.id, **chosen)


def _round(db: Database, row: Row) -> RoundInfo:
    trainings = db.rows(f"{_TRAININGS} AND round_id = :round ORDER BY id", project=row["project_id"], round=row["id"])
    dev, test = (score_of(db, row[f"{role}_score_id"]) for role in ("dev", "test"))
    return RoundInfo(**row, dev=dev, test=test, trainings=[_training(each) for each in trainings])


def _training(row: Row) -> Training:
    result = json.loads(row["result"])
    return Training(**result | row, old_champion_chrf=result["champion_dev"]["chrf"])
