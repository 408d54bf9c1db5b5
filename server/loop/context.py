"""What a step is given, and how it says that it must wait."""

import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, Protocol

from ...training.models.spec import ModelSpec
from ...training.progress import Progress, silent
from ..jobs.runner import Runner
from ..store import checkpoints, projects
from ..store.checkpoints import Checkpoint
from ..store.database import Database
from ..store.projects import Project
from ..workspace import Workspace

PROGRESS_SECONDS = 1.0


class Waiting(Exception):
    """The step cannot go on yet. The message says what it waits for."""


class Channel(Protocol):
    """Where tasks go and answers come from: Label Studio, or the oracle."""

    shows_drafts: bool
    references: Mapping[str, str] | None
    """For the strategies that are named oracles."""

    def exchange(self, project: Project) -> None:
        """Send the tasks that are ready, and store the answers that have come."""
        ...

    def refresh_drafts(self, project: Project, drafts: Mapping[str, str], model: str) -> set[str]:
        """Replace the drafts of unopened tasks, by uid, and return those replaced."""
        ...


@dataclass(frozen=True)
class Loop:
    workspace: Workspace
    runner: Runner
    channel: Channel | None = None
    progress: Progress = silent

    @property
    def db(self) -> Database:
        return self.workspace.db

    def channel_for(self, project: Project) -> Channel | None:
        return self.channel if project.settings.use_studio else None

    def fresh(self, project: Project) -> Project:
        return projects.by_id(self.db, project.id)

    def champion(self, project: Project) -> Checkpoint:
        return checkpoints.by_id(self.db, project.id, self.fresh(project).champion_id)

    def spec(self, checkpoint: Checkpoint) -> ModelSpec:
        path = self.workspace.checkpoint_path(checkpoint.folder)
        return ModelSpec(str(path), checkpoint.source_lang, checkpoint.target_lang)

    def new_checkpoint_path(self, project: Project, kind: Literal["base", "tuned"]) -> Path:
        return self.workspace.checkpoint_path(f"{project.id}-{kind}-{uuid.uuid4().hex[:12]}")

    def run(self, project: Project, job: str, /, **arguments: Any) -> Any:
        """Run a job, with its progress in the project's status."""
        shown_stage, shown_at = "", 0.0

        def report(stage: str, done: int, total: int) -> None:
            nonlocal shown_stage, shown_at
            self.progress(stage, done, total)
            if stage != shown_stage or time.monotonic() - shown_at > PROGRESS_SECONDS:
                shown_stage, shown_at = stage, time.monotonic()
                self.db.change("projects", project.id, progress={"stage": stage, "done": done, "total": total})

        started = time.monotonic()
        try:
            return self.runner.run(job, report, **arguments)
        finally:
            sql = "UPDATE projects SET progress = NULL, job_seconds = job_seconds + :seconds WHERE id = :id"
            self.db.run(sql, seconds=time.monotonic() - started, id=project.id)
