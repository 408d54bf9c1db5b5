from dataclasses import dataclass
from typing import Literal

from .. import clock
from .database import Database, Row

Step = Literal["selecting", "publishing", "translating", "training", "done"]


@dataclass(frozen=True)
class Round:
    id: int
    number: int
    step: Step
    reserve_picked: bool
    published_at: str | None


def latest(db: Database, project_id: int) -> Round | None:
    row = db.row(
        """SELECT id, number, step, reserve_picked, published_at FROM rounds
        WHERE project_id = :project ORDER BY number DESC LIMIT 1""",
        project=project_id,
    )
    return Round(**row) if row else None


def open_next(db: Database, project_id: int, last: Round | None) -> int:
    return db.add("rounds", project_id=project_id, number=last.number + 1 if last else 0, created_at=clock.now())


def points(db: Database, project_id: int) -> list[Row]:
    """The learning curve: a row for each finished round."""
    return db.rows(
        """SELECT r.number AS round, r.sentences, r.words, r.champion_id,
            d.chrf AS dev_chrf, d.low AS dev_low, d.high AS dev_high, d.segments AS dev_segments, d.signature,
            t.chrf AS test_chrf, t.low AS test_low, t.high AS test_high,
            d.metric, d.score AS dev_score, t.score AS test_score
        FROM rounds r JOIN scores d ON d.id = r.dev_score_id LEFT JOIN scores t ON t.id = r.test_score_id
        WHERE r.project_id = :project AND r.step = 'done' ORDER BY r.number""",
        project=project_id,
    )
