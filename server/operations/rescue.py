"""A new workspace from what is left of one whose database is damaged."""

import shutil
import sqlite3
from pathlib import Path
from tempfile import TemporaryDirectory

from ..errors import Conflict, NotFound, RiffleError, is_damage
from ..store import projects, salvage
from ..workspace import DATABASE_FILE, STORED_FOLDERS, Workspace


def rescue(home: Path, out: Path) -> salvage.Salvage:
    """`home` is only read. `out` appears whole or not at all, with its running projects paused."""
    if not (home / DATABASE_FILE).is_file():
        raise NotFound(f"There is no database in {home}. Set RIFFLE_HOME to the damaged workspace.")
    if not (home / DATABASE_FILE).stat().st_size:
        raise RiffleError(f"{home / DATABASE_FILE} is empty, so there is nothing to rescue. Restore a backup.")
    if out.exists():
        raise Conflict(f"{out} exists. Name a new folder.")
    with TemporaryDirectory(dir=out.resolve().parent, prefix="unfinished-rescue-") as scratch:
        (new := Path(scratch, "new")).mkdir(mode=0o700)
        for name in (DATABASE_FILE, f"{DATABASE_FILE}-wal"):
            if (home / name).exists():
                shutil.copyfile(home / name, Path(scratch, name))
        try:
            saved = salvage.salvage(Path(scratch, DATABASE_FILE), new / DATABASE_FILE)
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            raise RiffleError(f"Not even the list of tables can be read ({error}). Restore a backup.") from error
        for name in (*STORED_FOLDERS, "studio"):
            if (home / name).exists():
                shutil.copytree(home / name, new / name)
        db = Workspace(new, create=False).db
        salvage.settle_again(db)
        for project in projects.every(db):
            if project.state == "running":
                projects.update(db, project.id, state="paused", reason="")
        db.close()
        new.rename(out)
    return saved
