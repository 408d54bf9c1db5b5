"""Rounds, and the learning curve that they make."""

from dataclasses import dataclass
from typing import Literal, TypedDict, Unpack

from .. import clock
from .database import Database
from .paging import Page, Paging, page_of_rows

Step = Literal["selecting", "publishing", "translating", "training", "done"]

_ROUNDS = "SELECT * FROM rounds WHERE project_id = :project"
_SCORES = """d.chrf AS dev_chrf, d.low AS dev_low, d.high AS dev_high, d.segments AS dev_segments, d.signature,
    t.chrf AS test_chrf, t.low AS test_low, t.high AS test_high,
    d.metric, d.score AS dev_score, t.score AS test_score, c.kind = 'last' AND d.folder != c.folder AS estimate"""


@dataclass(frozen=True)
class Round:
    id: int
    project_id: int
    number: int
    step: Step
    reserve_picked: bool
    created_at: str
    published_at: str | None
    finished_at: str | None
    champion_id: int | None
    sentences: int | None
    words: int | None
    dev_score_id: int | None
    test_score_id: int | None
    on_held_out: bool
    start_score_id: int | None
    gain: float | None
    gain_low: float | None
    gain_high: float | None


class Changes(TypedDict, total=False):
    step: Step
    reserve_picked: bool
    published_at: str
    finished_at: str
    champion_id: int
    sentences: int
    words: int
    dev_score_id: int | None
    test_score_id: int | None
    on_held_out: bool
    start_score_id: int
    gain: float | None
    gain_low: float | None
    gain_high: float | None


@dataclass(frozen=True)
class Point:
    """A finished round on the learning curve."""

    round: int
    sentences: int
    words: int
    champion_id: int
    dev_chrf: float
    dev_low: float
    dev_high: float
    dev_segments: int
    signature: str
    test_chrf: float | None
    test_low: float | None
    test_high: float | None
    metric: str
    dev_score: float
    test_score: float | None
    estimate: bool
    """The dev score is that of the model from which a last run made this one."""
    on_held_out: bool = False
    gain: float | None = None
    gain_low: float | None = None
    gain_high: float | None = None


def by_id(db: Database, round_id: int) -> Round:
    return db.all(Round, "SELECT * FROM rounds WHERE id = :id", id=round_id)[0]


def latest(db: Database, project_id: int) -> Round | None:
    return db.first(Round, f"{_ROUNDS} ORDER BY number DESC LIMIT 1", project=project_id)


def last_finished(db: Database, project_id: int) -> Round | None:
    return db.first(Round, f"{_ROUNDS} AND step = 'done' ORDER BY number DESC LIMIT 1", project=project_id)


def numbered(db: Database, project_id: int, number: int) -> Round | None:
    # As text, since a number that a user gave may not fit SQLite's integers.
    return db.first(Round, f"{_ROUNDS} AND number = :number", project=project_id, number=str(number))


def page(db: Database, project_id: int, paging: Paging | None) -> Page[Round]:
    return page_of_rows(db, paging, Round, f"{_ROUNDS} ORDER BY number DESC", project=project_id)


def open_next(db: Database, project_id: int, last: Round | None) -> int:
    return db.add("rounds", project_id=project_id, number=last.number + 1 if last else 0, created_at=clock.now())


def update(db: Database, round_id: int, **changes: Unpack[Changes]) -> None:
    db.change("rounds", round_id, **changes)


def score_unscored(db: Database, project_id: int, champion_id: int, score_id: int) -> None:
    """Give a score to this champion's rounds that ended before anything was held out."""
    sql = """UPDATE rounds SET dev_score_id = :score
        WHERE project_id = :project AND champion_id = :champion AND on_held_out AND dev_score_id IS NULL"""
    db.run(sql, project=project_id, champion=champion_id, score=score_id)


def points(db: Database, project_id: int) -> list[Point]:
    """As each round ended."""
    return db.all(
        Point,
        f"""SELECT r.number AS round, r.sentences, r.words, r.champion_id, {_SCORES},
        r.on_held_out, r.gain, r.gain_low, r.gain_high
        FROM rounds r JOIN checkpoints c ON c.id = r.champion_id
        JOIN scores d ON d.id = r.dev_score_id LEFT JOIN scores t ON t.id = r.test_score_id
        WHERE r.project_id = :project AND r.step = 'done' ORDER BY r.number""",
        project=project_id,
    )


def point_of_champion(db: Database, project_id: int) -> Point | None:
    """Its latest scores, with no round or words. None if it has not been scored."""
    return db.first(
        Point,
        f"""SELECT 0 AS round, 0 AS sentences, 0 AS words, c.id AS champion_id, {_SCORES}
        FROM projects p JOIN checkpoints c ON c.id = p.champion_id
        LEFT JOIN checkpoints parent ON parent.id = c.parent_id AND c.kind = 'last'
        JOIN scores d ON d.id = coalesce(c.dev_score_id, parent.dev_score_id)
        LEFT JOIN scores t ON t.id = c.test_score_id WHERE p.id = :project""",
        project=project_id,
    )
