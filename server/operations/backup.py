"""A workspace as one zip file, made while its server runs."""

import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from ...integration.formats.files import replacing
from ...integration.studio.local import DATABASE_FILE as STUDIO_DATABASE
from ...training.progress import Progress, silent
from ..errors import Conflict, RiffleError
from ..store import checkpoints, imports, invariants, migrations, projects
from ..store.database import Database, copy_database
from ..workspace import DATABASE_FILE, Workspace

# Riffle's comes first. Label Studio's is then the newer, and a restored Riffle catches up with it.
_DATABASES = (DATABASE_FILE, f"studio/{STUDIO_DATABASE}")
_STUDIO_FILES = ("studio/login.json", "studio/.env")


def back_up(workspace: Workspace, out: Path, *, with_models: bool = True, progress: Progress = silent) -> None:
    """`out` appears whole or not at all, and only its owner can read it."""
    if out.exists():
        raise Conflict(f"{out} exists. Choose another name, or delete it.")
    # The lock keeps old checkpoints from being pruned between the database's copy and theirs.
    with workspace.lock("backup"), replacing(out) as temporary, TemporaryDirectory(dir=temporary.parent) as scratch:
        temporary.chmod(0o600)
        with zipfile.ZipFile(temporary, "w", strict_timestamps=False) as archive:
            for name in _DATABASES:
                if (workspace.home / name).exists():
                    progress("copying the database", 0, 0)
                    copy_database(workspace.home / name, snapshot := Path(scratch, Path(name).name))
                    archive.write(snapshot, name, zipfile.ZIP_DEFLATED, 1)
            files = list(_files(workspace, Path(scratch, DATABASE_FILE), with_models))
            for done, path in enumerate(files, 1):
                archive.write(path, path.relative_to(workspace.home))
                progress("copying files", done, len(files))
        with temporary.open("rb") as written:
            os.fsync(written.fileno())


def restore(archive_path: Path, home: Path, progress: Progress = silent) -> Workspace:
    """Into a new or empty folder, which is left as it was if anything fails."""
    if home.exists() and (not home.is_dir() or {path.name for path in home.iterdir()} - {"lost+found"}):
        raise Conflict(f"{home} is not empty, and a restore never overwrites. Move it away, or set RIFFLE_HOME.")
    was_there = home.exists()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        # Inside the folder, which may be a volume's mount point. The database moves up last.
        with TemporaryDirectory(dir=home, prefix="unfinished-restore-") as scratch:
            _unpack(archive_path, Path(scratch), progress)
            for path in sorted(Path(scratch).iterdir(), key=lambda path: path.name == DATABASE_FILE):
                path.rename(home / path.name)
    except BaseException:
        if not was_there:
            shutil.rmtree(home, ignore_errors=True)
        raise
    workspace = Workspace(home)
    for project in projects.every(workspace.db):
        lineage = checkpoints.lineage(workspace.db, project.champion_id)
        if lineage and not workspace.checkpoint_path(lineage[0].folder).exists():
            projects.request(workspace.db, project.id, "rebuild")
    return workspace


def _files(workspace: Workspace, snapshot: Path, with_models: bool) -> Iterator[Path]:
    with closing(Database(snapshot)) as db:
        copies = imports.copy_folders(db)
        models = checkpoints.folders_on_disk(db) if with_models else []
    folders = [workspace.home / "imports" / folder for folder in copies]
    for folder in (*folders, *map(workspace.checkpoint_path, models)):
        yield from sorted(path for path in folder.rglob("*") if path.is_file())
    yield from (path for name in _STUDIO_FILES if (path := workspace.home / name).exists())


def _unpack(archive_path: Path, folder: Path, progress: Progress) -> None:
    try:
        with zipfile.ZipFile(archive_path) as archive:
            members = archive.infolist()
            if DATABASE_FILE not in archive.namelist():
                raise RiffleError(f"{archive_path} has no {DATABASE_FILE}. Give a file that `riffle backup` wrote.")
            if (size := sum(member.file_size for member in members)) > shutil.disk_usage(folder).free:
                raise RiffleError(f"The backup needs {size / 1e9:,.1f} GB, and the disk has less free. Make room.")
            for done, member in enumerate(members, 1):
                Path(archive.extract(member, folder)).chmod(0o600)
                progress("restoring", done, len(members))
        with closing(Database(folder / DATABASE_FILE)) as db:
            migrations.version_of(db)
            invariants.check_pages(db)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, sqlite3.DatabaseError) as error:
        raise RiffleError(
            f"{archive_path} is damaged, or is not a backup ({error}). Copy it again, or use another."
        ) from None
