"""Frees the disk of old checkpoints and of what a crash left behind, and keeps room for the database."""

import shutil
from contextlib import suppress

from filelock import Timeout

from ...errors import JobFailed
from ...store import checkpoints, projects
from ...store.checkpoints import Checkpoint
from ...store.database import Database
from ...store.projects import Project
from ...workspace import Workspace

RESERVED_BYTES = 200 * 10**6


def bytes_of(workspace: Workspace, checkpoint: Checkpoint) -> int:
    return sum(path.stat().st_size for path in workspace.checkpoint_path(checkpoint.folder).iterdir())


def check_room(workspace: Workspace, checkpoint_bytes: int) -> None:
    """Before a training, so that its time is not wasted and translations can still be stored after it."""
    needed = RESERVED_BYTES + checkpoint_bytes
    if (free := workspace.free_bytes()) < needed:
        raise JobFailed(
            f"The disk has {free / 1e6:,.0f} MB free, and a new checkpoint needs {needed / 1e6:,.0f}. "
            "Free some space, or lower keep_checkpoints."
        )


def prune(workspace: Workspace, project: Project) -> None:
    """Keep in each direction the champion, `keep_checkpoints` others, and the models that a restart begins from.

    Call it while holding the project's lock, so that no training is writing a checkpoint. During a backup it waits
    for the next training.
    """
    with suppress(Timeout), workspace.lock("backup").acquire(timeout=1), workspace.lock(f"base-{project.id}"):
        kept, champions = _mark_pruned(workspace, project)
        for parent, wanted in (("checkpoints", kept), ("signals", champions)):
            for folder in workspace.folder(parent).glob(f"{project.id}-*"):
                if folder.name not in wanted:
                    shutil.rmtree(folder, ignore_errors=True)


def _mark_pruned(workspace: Workspace, project: Project) -> tuple[list[str], list[str]]:
    """The folders that stay, and those whose signals do. A simulation's projects share their base's."""
    db = workspace.db
    with db.write():
        project = projects.by_id(db, project.id)
        forward, backward = (checkpoints.to_go_back_to(db, project, reverse=reverse) for reverse in (False, True))
        needed = checkpoints.needed(db, project.champion_id)
        tuned = [one for one in backward[1:] if one.kind not in checkpoints.FOUNDATIONS]
        for checkpoint in (*_surplus(db, project, forward), *tuned[project.settings.keep_checkpoints :]):
            if checkpoint not in needed:
                checkpoints.update(db, checkpoint.id, pruned=True)
        return checkpoints.folders_on_disk(db), checkpoints.champion_and_base_folders(db)


def _surplus(db: Database, project: Project, earlier: list[Checkpoint]) -> list[Checkpoint]:
    """Another base model stays only while a checkpoint that comes from it does. Untrained, it counts as one itself."""
    earlier = [one for one in earlier if not (one.is_challenger and one.model == project.next_model)]
    parents = {one.parent_id for one in checkpoints.every(db, project.id)}
    counted = [one for one in earlier if one.kind not in checkpoints.FOUNDATIONS or one.id not in parents]
    kept = [one.id for one in counted[: project.settings.keep_checkpoints]]
    needed = {one.id for each in (project.champion_id, *kept) for one in checkpoints.needed(db, each)}
    return [one for one in earlier if one.id not in needed]
