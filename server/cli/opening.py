"""How a command gets at the workspace and the model. Commands import this when they run."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from ..access import audit
from ..environment import read_environment
from ..jobs.runner import InlineRunner
from ..loop.advance import meet_requests
from ..loop.context import Loop
from ..store import projects, tasks
from ..store.projects import Project
from ..workspace import Workspace
from .output import progress_bar, say


def open_workspace(*, create: bool = False) -> Workspace:
    return Workspace(read_environment().riffle_home, create=create)


def open_project(name: str) -> tuple[Workspace, Project]:
    workspace = open_workspace()
    project = projects.named(workspace.db, name)
    tasks.expire(workspace.db, project.id)  # no server may be running to do it
    return workspace, project


def note_change(workspace: Workspace, project: Project | None = None) -> None:
    """Put the command that is running into the audit log."""
    actor = f"user {psutil.Process().username()}"
    audit.record(workspace.db, actor, shlex.join(["riffle", *sys.argv[1:]]), project=project)


@contextmanager
def inline_loop(workspace: Workspace) -> Iterator[Loop]:
    """Runs the model in this process, behind a progress bar."""
    with progress_bar() as progress:
        yield Loop(workspace, InlineRunner(read_environment().cluster()), progress=progress)


def train_unless_served(workspace: Workspace, project: Project) -> None:
    """Do a training that was asked for, and say what came of it. A running server does it instead."""
    if workspace.is_served():
        say(f"The server is training the model. Follow it with: riffle status {project.name}")
        return
    db = workspace.db
    seen = db.value("SELECT coalesce(max(id), 0) FROM events")
    with inline_loop(workspace) as loop:
        is_done = meet_requests(loop, project)
    news = db.column("SELECT message FROM events WHERE project_id = :id AND id > :seen", id=project.id, seen=seen)
    say(*news or ["There was nothing new to learn." if is_done else "The training waits for a dev set."])
