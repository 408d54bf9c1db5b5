"""The folder that holds everything: the database, the checkpoints and copies of the imported files."""

import shutil
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from .errors import Conflict, NotFound, RiffleError
from .store.database import Database, check_format, migrate

DATABASE_FILE = "riffle.db"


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
            check_format(self.db)
            with self.lock("migrations"):
                migrate(self.db)
        except RiffleError:
            self.db.close()
            raise
        except (OSError, sqlite3.DatabaseError) as error:
            raise RiffleError(
                f"{self.home} cannot be used as a workspace: {error}. "
                "Check the folder, restore a backup, or set RIFFLE_HOME."
            ) from error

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
