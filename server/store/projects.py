import json
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal

from ...training.decoding.spelling import Spelling
from ...training.models.spec import ModelSpec
from ..errors import NotFound
from ..settings import ProjectSettings, resolve
from ..text import fingerprint
from .database import Database, Row

State = Literal["new", "running", "paused", "finished", "failed"]


@dataclass(frozen=True)
class Project:
    """A project as it stood when it was read."""

    id: int
    name: str
    key: str
    webhook_secret: str = field(repr=False)
    signing_key: str = field(repr=False)
    source_lang: str
    target_lang: str
    model: str
    model_licence: str | None
    overrides: dict[str, Any]
    settings: ProjectSettings
    state: State
    reason: str
    studio_problem: str
    progress: dict[str, Any] | None
    champion_id: int | None
    train_requested: bool
    rebuild_requested: bool
    failures: int
    retry_at: str | None
    job_seconds: float
    created_at: str

    @property
    def base_spec(self) -> ModelSpec:
        return ModelSpec(self.model, self.source_lang, self.target_lang, self.settings.related_lang)

    def seed_for(self, *purpose: object) -> int:
        return int(fingerprint(self.settings.seed, *purpose)[:7], 16)

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.settings.spelling)


def _project(row: Row) -> Project:
    overrides, progress = json.loads(row.pop("overrides")), json.loads(row.pop("progress") or "null")
    return Project(**row, overrides=overrides, settings=resolve(overrides), progress=progress)


def every(db: Database) -> list[Project]:
    return [_project(row) for row in db.rows("SELECT * FROM projects ORDER BY name")]


def by_id(db: Database, project_id: int) -> Project:
    return _project(db.rows("SELECT * FROM projects WHERE id = :id", id=project_id)[0])


def named(db: Database, name: str, among: Collection[int] | None = None) -> Project:
    visible = "FROM projects WHERE (:among IS NULL OR id IN (SELECT value FROM json_each(:among)))"
    ids = None if among is None else json.dumps(list(among))
    if row := db.row(f"SELECT * {visible} AND name = :name", name=name, among=ids):
        return _project(row)
    names = ", ".join(db.column(f"SELECT name {visible} ORDER BY name LIMIT 20", among=ids))
    fix = f"The projects are: {names}." if names else "Create it with `riffle project create`."
    raise NotFound(f"There is no project called {name!r:.80}. {fix}")
