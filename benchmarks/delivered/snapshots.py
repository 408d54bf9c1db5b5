"""Copies of a project's workspace between its rounds, which can be quoted later without disturbing the run."""

import os
import shutil
from pathlib import Path

from riffle.server.store.database import copy_database
from riffle.server.workspace import DATABASE_FILE, STORED_FOLDERS, Workspace


def path(run: Path, paid_words: int) -> Path:
    return run / f"after-{paid_words}-words"


def keep(workspace: Workspace, copy: Path) -> None:
    """Models and files never change once they are written, so they are linked and not copied."""
    shutil.rmtree(copy, ignore_errors=True)
    for name in STORED_FOLDERS:
        shutil.copytree(workspace.folder(name), copy / name, copy_function=os.link)
    copy_database(workspace.home / DATABASE_FILE, copy / DATABASE_FILE)
