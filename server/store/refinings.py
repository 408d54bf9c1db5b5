"""How each checkpoint's drafts scored with and without refining."""

from typing import NamedTuple

from .database import Database


class Trial(NamedTuple):
    pairs: int
    plain_chrf: float
    refined_chrf: float

    @property
    def has_won(self) -> bool:
        return self.refined_chrf > self.plain_chrf


def find(db: Database, project_id: int, models: str) -> Trial | None:
    """`models` names the checkpoint, the decoding settings and the refining model."""
    sql = "SELECT pairs, plain_chrf, refined_chrf FROM refinings WHERE project_id = :project AND models = :models"
    return db.first(Trial, sql, project=project_id, models=models)


def save(db: Database, project_id: int, models: str, trial: Trial | None) -> None:
    """With no trial, the last one is forgotten."""
    key = {"project": project_id, "models": models}
    with db.write(dispensable=True):
        db.run("DELETE FROM refinings WHERE project_id = :project AND models = :models", **key)
        if trial:
            sql = "INSERT INTO refinings VALUES (:project, :models, :pairs, :plain_chrf, :refined_chrf)"
            db.run(sql, **key, **trial._asdict())
