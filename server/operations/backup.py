"""A workspace as one zip file, made while its server runs."""

import os
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ...integration.formats.errors import FormatError
from ...integration.formats.files import replacing
from ...integration.studio.local import DATABASE_FILE as STUDIO_DATABASE
from ...training.progress import Progress, silent
from ..errors import Conflict, RiffleError, is_damage
from ..store import checkpoints, checksums, damage, imports, migrations, projects
from ..store.database import Database, copy_database
from ..workspace import DATABASE_FILE, Workspace
from . import losses

_STUDIO_DATABASE = f"studio/{STUDIO_DATABASE}"
_STUDIO_FILES = ("studio/login.json", "studio/.env")


def back_up(workspace: Workspace, out: Path, *, with_models: bool = True, progress: Progress = silent) -> list[str]:
    """`out` appears whole and verified or not at all, and only its owner can read it.

    Returns what the workspace has lost, and so the backup lacks. The database keeps the format that it has.
    """
    if out.exists():
        raise Conflict(f"{out} exists. Choose another name, or delete it.")
    # The lock keeps old checkpoints from being pruned between the database's copy and theirs.
    with workspace.lock("backup"), _blaming(out), replacing(out) as temporary:
        temporary.chmod(0o600)
        with (
            TemporaryDirectory(dir=temporary.parent) as scratch,
            zipfile.ZipFile(temporary, "w", strict_timestamps=False) as archive,
        ):
            lost = _pack(workspace.home, archive, Path(scratch), with_models, progress)
        with temporary.open("rb") as written:
            os.fsync(written.fileno())
        progress("reading it back", 0, 0)
        with zipfile.ZipFile(temporary) as archive:
            if name := archive.testzip():
                raise zipfile.BadZipFile(f"{name} does not read back as it was written")
    return lost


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
        if len(lineage) > 1 and not checksums.is_intact(workspace.checkpoint_path(lineage[0].folder)):
            projects.request(workspace.db, project.id, "rebuild")
    return workspace


@contextmanager
def _blaming(out: Path) -> Iterator[None]:
    """The database's copy is made beside `out`, so SQLite's own complaint of a full disk is about that one."""
    try:
        yield
    except (FormatError, sqlite3.OperationalError, zipfile.BadZipFile, zlib.error) as error:
        cause = getattr(error.__cause__, "strerror", None) or error  # `replacing` wraps an OSError
        raise RiffleError(
            f"The backup cannot be written to {out} ({cause}). Check that its folder exists, can be written "
            "and has room, or choose another place."
        ) from error


def _pack(home: Path, archive: zipfile.ZipFile, scratch: Path, with_models: bool, progress: Progress) -> list[str]:
    progress("copying the database", 0, 0)
    # Riffle's comes first. Label Studio's is then the newer, and a restored Riffle catches up with it.
    snapshot = _pack_database(home, DATABASE_FILE, archive, scratch)
    lost = _pack_studio_database(home, archive, scratch)
    with closing(Database(snapshot)) as db:
        if migrations.version_of(db) < migrations.present_version():
            migrations.migrate(db, home / "imports")  # only to read it
        progress("checking files", 0, 0)
        lost += losses.lost_copies(db, home)
        lost += losses.lost_models(db, home, projects.every(db)) if with_models else []
        folders = [home / "imports" / folder for folder in imports.copy_folders(db)]
        folders += [home / "checkpoints" / folder for folder in checkpoints.folders_on_disk(db) if with_models]
    files = [path for folder in folders for path in sorted(folder.rglob("*")) if path.is_file()]
    files += [home / name for name in _STUDIO_FILES if _may_exist(home / name)]
    for done, path in enumerate(files, 1):
        if os.access(path, os.R_OK):
            archive.write(path, path.relative_to(home))
        else:
            lost.append(f"{path} cannot be read. Check its permissions.")
        progress("copying files", done, len(files))
    return lost


def _pack_database(home: Path, name: str, archive: zipfile.ZipFile, scratch: Path) -> Path:
    copy_database(home / name, snapshot := scratch / Path(name).name)
    with closing(Database(snapshot)) as db:
        damage.check(db)
    archive.write(snapshot, name, zipfile.ZIP_DEFLATED, 1)
    return snapshot


def _pack_studio_database(home: Path, archive: zipfile.ZipFile, scratch: Path) -> list[str]:
    """Every answer that was polled is in Riffle's own, so a backup is worth having without it."""
    if not _may_exist(path := home / _STUDIO_DATABASE):
        return []
    if not os.access(path, os.R_OK):
        return [f"{path} cannot be read. Check its permissions."]
    try:
        _pack_database(home, _STUDIO_DATABASE, archive, scratch)
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return [f"Label Studio's database, {path}, is damaged ({error}). Take it from an earlier backup."]
    return []


def _may_exist(path: Path) -> bool:
    """In a folder that cannot be entered, there is no telling."""
    return path.parent.exists() and (not os.access(path.parent, os.X_OK) or path.exists())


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
            if not migrations.version_of(db):
                raise sqlite3.DatabaseError("its database is empty")
            damage.check(db)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, sqlite3.DatabaseError) as error:
        raise RiffleError(
            f"{archive_path} is damaged, or is not a backup ({error}). Copy it again, or use another."
        ) from None
