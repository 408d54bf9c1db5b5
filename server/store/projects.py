"""Projects, and the trainings that were asked of them."""

import json
import secrets
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, Literal, TypedDict, Unpack

from ...training.decoding.spelling import Spelling
from ...training.models.spec import ModelSpec
from .. import clock
from ..errors import Conflict, NotFound
from ..settings import ProjectSettings, resolve
from ..text import fingerprint
from .database import LISTED, Database, listed

State = Literal["new", "running", "paused", "finished", "failed"]
Request = Literal["train", "rebuild", "base"]

_BASE_REQUEST = "FROM training_requests r WHERE project_id = projects.id AND kind = 'base'"
_PROJECTS = f"""SELECT *, (
    SELECT kind FROM training_requests WHERE project_id = projects.id ORDER BY kind != 'rebuild', kind != 'base' LIMIT 1
) AS requested, (SELECT r.model {_BASE_REQUEST}) AS next_model, (SELECT r.model_licence {_BASE_REQUEST}) AS next_licence
FROM projects"""


class JobProgress(TypedDict):
    stage: str
    done: int
    total: int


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
    stopped_on: str | None
    """A fingerprint of what a finished project's reason was true of."""
    studio_problem: str
    progress: JobProgress | None
    champion_id: int | None
    requested: Request | None
    """The training that it does next, out of a round's turn. A rebuild comes before any other."""
    next_model: str | None
    """The base model that is to challenge the champion."""
    next_licence: str | None
    failures: int
    retry_at: str | None
    job_seconds: float
    group_name: str | None
    """The name that it shares with its siblings, which have the same files in other target languages."""
    predates_goals: bool
    """It was made by a release that had no `goal`."""
    created_at: str
    archived_at: str | None = None

    def check_not_archived(self) -> None:
        if self.archived_at:
            raise Conflict(f"{self.name} is archived. To go on, first run: riffle project unarchive {self.name}")

    @property
    def base_spec(self) -> ModelSpec:
        return ModelSpec(self.model, self.source_lang, self.target_lang, self.settings.related_lang)

    def seed_for(self, *purpose: object) -> int:
        return int(fingerprint(self.settings.seed, *purpose)[:7], 16)

    @property
    def spelling(self) -> Spelling:
        return Spelling(self.settings.spelling, self.settings.code_patterns)


class Changes(TypedDict, total=False):
    model: str
    model_licence: str
    overrides: dict[str, Any]
    state: State
    reason: str
    stopped_on: str
    studio_problem: str
    progress: JobProgress | None
    champion_id: int
    failures: int
    retry_at: str | None
    archived_at: str | None


def _project(overrides: str, progress: str | None, **columns: Any) -> Project:
    given = json.loads(overrides)
    return Project(**columns, overrides=given, settings=resolve(given), progress=json.loads(progress or "null"))


def add(
    db: Database, name: str, spec: ModelSpec, licence: str, overrides: dict[str, Any], group: str | None
) -> Project:
    with db.write():
        if db.value("SELECT 1 FROM projects WHERE name = :name OR group_name = :name", name=name):
            raise Conflict(f"There is already a project called {name}. Choose another name.")
        if db.value("SELECT 1 FROM projects WHERE name = :group", group=group):
            raise Conflict(f"There is already a project called {group}. Choose another name.")
        project_id = db.add(
            "projects",
            name=name,
            key=secrets.token_hex(8),
            webhook_secret=secrets.token_urlsafe(24),
            signing_key=secrets.token_hex(32),
            source_lang=spec.source_lang,
            target_lang=spec.target_lang,
            model=spec.location,
            model_licence=licence,
            overrides=overrides,
            group_name=group,
            created_at=clock.now(),
        )
    return by_id(db, project_id)


def every(db: Database) -> list[Project]:
    return db.all(_project, f"{_PROJECTS} ORDER BY name")


def ids(db: Database) -> list[int]:
    return db.column("SELECT id FROM projects")


def by_id(db: Database, project_id: int) -> Project:
    return db.all(_project, f"{_PROJECTS} WHERE id = :id", id=project_id)[0]


def by_key(db: Database, key: str) -> Project | None:
    return db.first(_project, f"{_PROJECTS} WHERE key = :key", key=key)


def in_group(db: Database, group_name: str | None) -> list[Project]:
    return db.all(_project, f"{_PROJECTS} WHERE group_name = :name ORDER BY id", name=group_name)


def named(db: Database, name: str, among: Collection[int] | None = None) -> Project:
    visible, scope = f"(:listed IS NULL OR id IN {LISTED})", None if among is None else listed(among)
    if project := db.first(_project, f"{_PROJECTS} WHERE {visible} AND name = :name", name=name, listed=scope):
        return project
    if siblings := [each.name for each in in_group(db, name) if among is None or each.id in among]:
        raise NotFound(f"{name} is a group of projects. Name one of them: {', '.join(siblings)}.")
    names = ", ".join(db.column(f"SELECT name FROM projects WHERE {visible} ORDER BY name LIMIT 20", listed=scope))
    fix = f"The projects are: {names}." if names else "Create it with `riffle project create`."
    raise NotFound(f"There is no project called {name!r:.80}. {fix}")


def update(db: Database, project_id: int, **changes: Unpack[Changes]) -> None:
    with db.write(dispensable=changes.keys() == {"progress"}):
        db.change("projects", project_id, **changes)


def set_reason_if_running(db: Database, project_id: int, reason: str) -> None:
    sql = "UPDATE projects SET reason = :reason WHERE id = :id AND state = 'running' AND reason != :reason"
    db.run(sql, reason=reason, id=project_id)


def end_job(db: Database, project_id: int, seconds: float) -> None:
    sql = "UPDATE projects SET progress = NULL, job_seconds = job_seconds + :seconds WHERE id = :id"
    with db.write(dispensable=True):
        db.run(sql, seconds=seconds, id=project_id)


def clear_progress(db: Database) -> None:
    db.run("UPDATE projects SET progress = NULL")


def request(db: Database, project_id: int, kind: Request) -> None:
    db.add("training_requests", project_id=project_id, kind=kind)


def request_base(db: Database, project_id: int, model: str, licence: str) -> None:
    """It takes the place of an earlier one."""
    with db.write():
        close_requests(db, request_ids(db, project_id, "base"))
        db.add("training_requests", project_id=project_id, kind="base", model=model, model_licence=licence)


def request_ids(db: Database, project_id: int, kind: Request) -> list[int]:
    """A step reads these before it trains, so that a request that comes meanwhile gets a training of its own."""
    sql = "SELECT id FROM training_requests WHERE project_id = :project AND kind = :kind"
    return db.column(sql, project=project_id, kind=kind)


def close_requests(db: Database, request_ids: Collection[int]) -> None:
    db.run(f"DELETE FROM training_requests WHERE id IN {LISTED}", listed=listed(request_ids))
