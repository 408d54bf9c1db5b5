"""How a command gets at the workspace and the model. Commands import this when they run."""

import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import psutil

from ..access import audit
from ..environment import read_environment
from ..jobs.runner import InlineRunner
from ..loop.advance import meet_requests
from ..loop.context import Loop
from ..loop.readiness import training_wait
from ..store import events, projects, recalls
from ..store.projects import Project
from ..workspace import Workspace
from .output import progress_bar, say


def open_workspace(project_name: str | None = None, *, create: bool = False) -> Workspace:
    """The first change that the command makes also puts it into the audit log, in the same transaction."""
    workspace = Workspace(read_environment().riffle_home, create=create)
    for project_id in projects.ids(workspace.db):
        with workspace.db.write(dispensable=True) if workspace.is_read_only else nullcontext():
            recalls.expire(workspace.db, project_id)  # no server may be running to do it
    workspace.db.with_first_change = lambda: audit_command(workspace, project_name)
    return workspace


def open_project(name: str) -> tuple[Workspace, Project]:
    workspace = open_workspace(name)
    return workspace, projects.named(workspace.db, name)


def actor() -> str:
    """Who runs the command, as the audit log and a correction name them."""
    return f"user {psutil.Process().username()}"


def audit_command(workspace: Workspace, project_name: str | None = None) -> None:
    """Only a command that changes no row, such as a backup, has to call this itself."""
    db = workspace.db
    project = projects.named(db, project_name) if project_name else None
    audit.record(db, actor(), shlex.join(["riffle", *sys.argv[1:]]), project=project)


@contextmanager
def inline_loop(workspace: Workspace) -> Iterator[Loop]:
    """Runs the model in this process, behind a progress bar."""
    with progress_bar() as progress:
        yield Loop(workspace, InlineRunner(read_environment().cluster()), progress=progress)


def train_unless_served(workspace: Workspace, project: Project) -> None:
    """Do a training that was asked for, and say what came of it. A running server does it instead."""
    db, project = workspace.db, projects.by_id(workspace.db, project.id)
    seen = events.latest(db, project.id)
    if not workspace.is_served():
        with inline_loop(workspace) as loop:
            meet_requests(loop, project)
    news = [event.message for event in events.since(db, project.id, seen)]
    if (project := projects.by_id(db, project.id)).requested:
        news += [training_wait(workspace, project), f"Follow it with: riffle status {project.name}"]
    say(*news or ["There was nothing new to learn."])
