"""The folder that holds everything: the database, the checkpoints and copies of the imported files."""

import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from ..integration.formats.files import replacing
from . import clock
from .errors import Conflict, NotFound, RiffleError
from .store import migrations
from .store.database import Database, copy_database

DATABASE_FILE = "riffle.db"
UPGRADES_FOLDER = "before-upgrade"


class Workspace:
    def __init__(self, home: Path, *, create: bool = True) -> None:
        self.home = home.resolve()
        self._local = threading.local()
        self._serves = False
        self.unwritable = ""
        """Why the server's last write failed. It is kept here because the database cannot hold it."""
        if sqlite3.sqlite_version_info < (3, 35):
            raise RiffleError(
                f"Riffle needs SQLite 3.35 or newer, and this Python has {sqlite3.sqlite_version}. "
                "Use a Python that brings its own, such as conda-forge's or uv's."
            )
        if not create and not (self.home / DATABASE_FILE).exists():
            raise NotFound(
                f"There is no workspace in {self.home}. Create a project there, or set RIFFLE_HOME to your workspace."
            )
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
            if migrations.version_of(self.db) < migrations.present_version():
                with self.lock("migrations"):
                    self._upgrade()
        except RiffleError:
            self.db.close()
            raise
        except (OSError, sqlite3.DatabaseError) as error:
            raise RiffleError(
                f"{self.home} cannot be used as a workspace: {error}. "
                "Check the folder, restore a backup, or set RIFFLE_HOME."
            ) from error

    def _upgrade(self) -> None:
        version = migrations.version_of(self.db)  # again, as another process may have held the lock
        if version == 0:
            migrations.migrate(self.db, self.folder("imports"))
        elif version < migrations.present_version():
            if self.is_served():
                raise Conflict(
                    f"An older `riffle serve` is using {self.home}, and this Riffle has to upgrade the workspace. "
                    "Stop that server first."
                )
            with self.serving():  # so that no older server starts meanwhile
                self._copy_before_upgrade(version)
                migrations.migrate(self.db, self.folder("imports"))

    def _copy_before_upgrade(self, version: int) -> None:
        """An upgrade changes only the database, so this copy is all that going back needs."""
        moment = clock.now()[:19].replace(":", "")
        with replacing(self.folder(UPGRADES_FOLDER) / f"format-{version}-{moment}.db") as copy:
            copy_database(self.home / DATABASE_FILE, copy)

    @property
    def db(self) -> Database:
        """This thread's connection."""
        if not hasattr(self._local, "db"):
            self._local.db = Database(self.home / DATABASE_FILE)
        return self._local.db

    def folder(self, name: str) -> Path:
        folder = self.home / name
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
        return FileLock(self.folder("locks") / f"{name}.lock")

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Held by the one server of the workspace."""
        try:
            with self.lock("server-check"):
                held = self.lock("server").acquire(blocking=False)
        except Timeout:
            raise Conflict(f"Another `riffle serve` is using {self.home}. Stop it, or set RIFFLE_HOME.") from None
        with held:
            self._serves = True
            try:
                yield
            finally:
                self._serves = False

    def is_served(self) -> bool:
        if self._serves:  # The server's own requests would queue for the lock below.
            return True
        try:
            # One check at a time, or each would take the other's brief hold for a server's.
            with self.lock("server-check"), self.lock("server").acquire(blocking=False):
                return False
        except Timeout:
            return True
