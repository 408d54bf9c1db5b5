"""The folder that holds everything: the database, the checkpoints and copies of the imported files."""

import fcntl
import shutil
import sqlite3
import threading
import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import mkdtemp

from filelock import FileLock, Timeout

from ..integration.formats.files import replacing
from . import clock
from .errors import RUNBOOK, Conflict, NotFound, RiffleError, is_damage, storage_problem
from .store import damage, migrations
from .store.database import Database, copy_database, is_writable

DATABASE_FILE = "riffle.db"
UPGRADES_FOLDER = "before-upgrade"
STORED_FOLDERS = ("checkpoints", "imports")


class Workspace:
    """One that cannot be written is read through a temporary copy of its database, which refuses every change.

    With `upgrade=False`, so is one of an older format. Only the copy is then upgraded.
    """

    def __init__(self, home: Path, *, create: bool = True, upgrade: bool = True) -> None:
        self.home = home.resolve()
        self._local = threading.local()
        self._serves = False
        self._scratch: Path | None = None
        self.unwritable = ""
        """Why the server's last write failed. It is kept here because the database cannot hold it."""
        self.damage = ""
        """What to say once the server has met damage in the database."""
        if sqlite3.sqlite_version_info < (3, 35):
            raise RiffleError(
                f"Riffle needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
                "Use a Python that brings its own, such as conda-forge's or uv's."
            )
        try:
            self._open(create, upgrade)
        except (OSError, sqlite3.DatabaseError) as error:
            self._close()
            cause = f"{self.home} cannot be used as a workspace: {error}. Check the folder, or set RIFFLE_HOME."
            raise RiffleError(storage_problem(error) if is_damage(error) else cause) from error
        except RiffleError:
            self._close()
            raise

    def _open(self, create: bool, upgrade: bool) -> None:
        file = self.home / DATABASE_FILE
        # These are looked for first, as another process may be making the workspace.
        survivor = self._survivor()
        if _size(file) and not is_writable(file):
            self._use_copy()
        # SQLite would delete the write-ahead log of an empty file.
        version = migrations.version_of(self.db) if _size(file) else 0
        if version == 0 and survivor and (survivor in STORED_FOLDERS or not _size(file)):
            raise RiffleError(
                f"{file} is {'empty' if file.exists() else 'missing'}, but {survivor} beside it shows that the "
                f"workspace was in use. Put the database back, or restore a backup into another folder: see {RUNBOOK}."
            )
        if version == 0 and not create:
            raise NotFound(
                f"There is no workspace in {self.home}. Create a project there, or set RIFFLE_HOME to your workspace."
            )
        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.is_older = 0 < version < migrations.present_version()
        if self.is_older and not upgrade and not self.is_read_only:
            self._use_copy()
        if version < migrations.present_version():
            with self.lock("migrations"):
                self._upgrade()

    def _survivor(self) -> str | None:
        """What a new database in this folder would come to delete."""
        for name in STORED_FOLDERS:
            if any((self.home / name).glob("[0-9]*-*")):
                return name
        return log if _size(self.home / (log := f"{DATABASE_FILE}-wal")) else None

    def _use_copy(self) -> None:
        self._close()
        self._scratch = Path(mkdtemp(prefix="riffle-read-only-"))
        weakref.finalize(self, shutil.rmtree, self._scratch, ignore_errors=True)
        copy_database(self.home / DATABASE_FILE, self._scratch / DATABASE_FILE)

    def _close(self) -> None:
        if db := vars(self._local).pop("db", None):
            db.close()

    def _upgrade(self) -> None:
        version = migrations.version_of(self.db)  # again, as another process may have held the lock
        if version == 0 or self.is_read_only:
            migrations.migrate(self.db, self.home / "imports")
        elif version < migrations.present_version():
            if self.is_served():
                raise Conflict(
                    f"An older `riffle serve` is using {self.home}, and this Riffle has to upgrade the workspace. "
                    "Stop that server first."
                )
            with self.serving():  # so that no older server starts meanwhile
                damage.check(self.db)
                self._copy_before_upgrade(version)
                migrations.migrate(self.db, self.home / "imports")
        self.is_older = self.is_read_only

    def _copy_before_upgrade(self, version: int) -> None:
        """An upgrade changes only the database, so this copy is all that going back needs."""
        moment = clock.now()[:19].replace(":", "")
        with replacing(self.folder(UPGRADES_FOLDER) / f"format-{version}-{moment}.db") as copy:
            copy_database(self.home / DATABASE_FILE, copy)

    @property
    def is_read_only(self) -> bool:
        return self._scratch is not None

    @property
    def db(self) -> Database:
        """This thread's connection."""
        if not hasattr(self._local, "db"):
            self._local.db = Database((self._scratch or self.home) / DATABASE_FILE, read_only=self.is_read_only)
        return self._local.db

    def folder(self, name: str) -> Path:
        if self._scratch and name in STORED_FOLDERS:
            return self.home / name
        folder = (self._scratch or self.home) / name
        folder.mkdir(exist_ok=True)
        return folder

    def checkpoint_path(self, folder: str) -> Path:
        return self.folder("checkpoints") / folder

    def signals_path(self, folder: str) -> Path:
        return self.folder("signals") / folder

    def free_bytes(self) -> int:
        return shutil.disk_usage(self.home).free

    def lock(self, name: str) -> FileLock:
        """Excludes other threads and processes, and is freed when its holder dies."""
        if self._scratch and not is_writable(self.home / DATABASE_FILE):
            return FileLock(self.folder("locks") / f"{name}.lock")
        (self.home / "locks").mkdir(exist_ok=True)
        return FileLock(self.home / "locks" / f"{name}.lock")

    def is_locked(self, name: str) -> bool:
        """It needs no right to write. Its own brief hold is a shared one, so two who ask do not see each other."""
        try:
            with (self.home / "locks" / f"{name}.lock").open("rb") as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except OSError as error:
            return isinstance(error, BlockingIOError)
        return False

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Held by the one server of the workspace."""
        self.db.check_writable()
        try:
            held = self.lock("server").acquire(timeout=1)  # `is_served` holds it for a moment
        except Timeout:
            raise Conflict(f"Another `riffle serve` is using {self.home}. Stop it, or set RIFFLE_HOME.") from None
        with held:
            self._serves = True
            try:
                yield
            finally:
                self._serves = False

    def is_served(self) -> bool:
        return self._serves or self.is_locked("server")


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except FileNotFoundError:
        return 0
