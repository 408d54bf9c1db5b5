"""What a step is given, and how it says that it must wait."""

import json
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Protocol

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


class Desk(Protocol):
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
    desk: Desk | None = None
    progress: Progress = silent

    @property
    def db(self) -> Database:
        return self.workspace.db

    def desk_for(self, project: Project) -> Desk | None:
        return self.desk if project.settings.use_studio else None

    def fresh(self, project: Project) -> Project:
        return projects.by_id(self.db, project.id)

    def champion(self, project: Project) -> Checkpoint:
        return checkpoints.by_id(self.db, project.id, self.fresh(project).champion_id)

    def spec(self, checkpoint: Checkpoint) -> ModelSpec:
        path = self.workspace.checkpoint_path(checkpoint.folder)
        return ModelSpec(str(path), checkpoint.source_lang, checkpoint.target_lang)

    def run(self, project: Project, job: str, /, **arguments: Any) -> Any:
        """Run a job, with its progress in the project's status."""
        shown_stage, shown_at = "", 0.0

        def report(stage: str, done: int, total: int) -> None:
            nonlocal shown_stage, shown_at
            self.progress(stage, done, total)
            if stage != shown_stage or time.monotonic() - shown_at > PROGRESS_SECONDS:
                shown_stage, shown_at = stage, time.monotonic()
                self._show(project, json.dumps({"stage": stage, "done": done, "total": total}))

        try:
            return self.runner.run(job, report, **arguments)
        finally:
            self._show(project, None)

    def _show(self, project: Project, progress: str | None) -> None:
        self.db.run("UPDATE projects SET progress = :progress WHERE id = :id", progress=progress, id=project.id)
