"""What each model made of a project's translations in its latest audition."""

from pydantic import BaseModel

from ...training.results import Evaluation
from .. import clock
from .database import Database


class Trial(BaseModel):
    model: str
    licence: str
    learned_pairs: int
    references: list[str]
    weights: int | None = None
    before: Evaluation | None = None
    after: Evaluation | None = None
    words_per_second: float | None = None
    training_seconds: float | None = None
    notices: list[str] = []
    problem: str | None = None
    """Why it could not be tried."""

    @property
    def best(self) -> Evaluation | None:
        """A project keeps a base model that its training does not beat."""
        return max(filter(None, (self.before, self.after)), key=lambda each: each.chrf, default=None)


def save(db: Database, project_id: int, inputs: str, trial: Trial) -> None:
    db.run(
        """INSERT OR REPLACE INTO auditions (project_id, model, inputs, result, created_at)
        VALUES (:project, :model, :inputs, :result, :now)""",
        project=project_id,
        model=trial.model,
        inputs=inputs,
        result=trial.model_dump_json(),
        now=clock.now(),
    )


def on_inputs(db: Database, project_id: int, inputs: str | None) -> list[Trial]:
    sql = "SELECT result FROM auditions WHERE project_id = :project AND inputs = :inputs ORDER BY id"
    return [Trial.model_validate_json(each) for each in db.column(sql, project=project_id, inputs=inputs)]


def latest_inputs(db: Database, project_id: int) -> str | None:
    return db.value("SELECT inputs FROM auditions WHERE project_id = :project ORDER BY id DESC", project=project_id)
