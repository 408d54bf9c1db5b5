"""What a step is given, and how it says that it must wait."""

import time
import uuid
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Protocol

from ...training.models.spec import ModelSpec
from ...training.progress import Progress, silent
from ..jobs.job import Job, Result
from ..jobs.runner import Runner
from ..store import checkpoints, events, projects
from ..store.checkpoints import Checkpoint
from ..store.database import Database
from ..store.projects import Project
from ..workspace import Workspace
from .prompting import routed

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
    shows_jobs: bool = True
    """False for jobs that run beside the project's own, whose progress they must not replace."""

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

    def run_unrecorded(self, project: Project, job: Job[Result]) -> Result:
        """For a dry run, which leaves no progress and no events. A hosted model's tokens are still counted."""
        return self.runner.run(routed(self.workspace, project, job), self.progress)

    def run(self, project: Project, job: Job[Result]) -> Result:
        """Run a job, with its progress in the project's status and its notices among the project's events."""
        job = routed(self.workspace, project, job)

        def notify(notice: str) -> None:
            events.record(self.db, project.id, "notice", notice, once=notice)

        if not self.shows_jobs:
            return self.runner.run(job, self.progress, notify)
        shown_stage, shown_at = "", 0.0

        def report(stage: str, done: int, total: int) -> None:
            nonlocal shown_stage, shown_at
            self.progress(stage, done, total)
            if stage != shown_stage or time.monotonic() - shown_at > PROGRESS_SECONDS:
                shown_stage, shown_at = stage, time.monotonic()
                projects.update(self.db, project.id, progress={"stage": stage, "done": done, "total": total})

        started = time.monotonic()
        try:
            return self.runner.run(job, report, notify)
        finally:
            projects.end_job(self.db, project.id, time.monotonic() - started)
