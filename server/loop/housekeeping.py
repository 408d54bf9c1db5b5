"""Frees the disk of old checkpoints, and of what a crash left behind."""

import shutil

from ..store import checkpoints
from ..store.projects import Project
from ..workspace import Workspace


def prune(workspace: Workspace, project: Project) -> None:
    """Keep the champion, `keep_checkpoints` others, and the models that a restart begins from.

    Call it while holding the project's lock, so that no training is writing a checkpoint.
    """
    db = workspace.db
    with db.write():
        champion_id = db.value("SELECT champion_id FROM projects WHERE id = :id", id=project.id)
        stored = [checkpoint for checkpoint in checkpoints.every(db, project.id) if not checkpoint.pruned]
        earlier = [one for one in stored if one.id != champion_id and one.kind not in ("base", "background")]
        dropped = earlier[project.settings.keep_checkpoints :]
        for checkpoint in dropped:
            db.change("checkpoints", checkpoint.id, pruned=True)
    kept = {checkpoint.folder for checkpoint in stored if checkpoint not in dropped}
    champion = {checkpoint.folder for checkpoint in stored if checkpoint.id == champion_id}
    for parent, wanted in (("checkpoints", kept), ("signals", champion)):
        for pattern in (f"{project.id}-tuned-*", f".{project.id}-tuned-*"):
            for folder in workspace.folder(parent).glob(pattern):
                if folder.name not in wanted:
                    shutil.rmtree(folder, ignore_errors=True)
