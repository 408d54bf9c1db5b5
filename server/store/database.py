"""A connection to the workspace's SQLite file. Outside this package, only `write` and `read` are used."""

import json
import os
import shutil
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import sqlite_utils

from ..errors import READ_ONLY, ReadOnlyDatabase

Record = TypeVar("Record")

BUSY_SECONDS = 120  # longer than the largest import takes to activate
SPACES = "char(9, 10, 13, 32)"
"""SQL for the characters to `trim` from a text."""
LISTED = "(SELECT value FROM json_each(:listed))"
"""SQL for the values of the parameter `listed`, which `listed()` makes."""


def listed(values: Iterable[int | str]) -> str:
    return json.dumps(list(values))


class Database(sqlite_utils.Database):
    """For one thread. SQL takes named parameters."""

    def __init__(self, path: Path, *, read_only: bool = False) -> None:
        super().__init__(sqlite3.connect(path, timeout=BUSY_SECONDS), execute_plugins=False)
        for pragma in ("foreign_keys = ON", "synchronous = FULL", "cache_size = -64000"):
            self.conn.execute(f"PRAGMA {pragma}")
        self.path, self._read_only = path, read_only
        self.with_first_change: Callable[[], None] | None = None
        """Called once, inside the first transaction that changes a row."""

    def check_writable(self) -> None:
        if self._read_only:
            raise ReadOnlyDatabase(READ_ONLY)

    @contextmanager
    def write(self, *, dispensable: bool = False) -> Iterator[None]:
        """A transaction that holds the write lock from its start, so that a read before a write cannot fail it.

        A dispensable one stores only what can be worked out again, such as a cache. It does not count as a change, so
        it is not audited, and the temporary copy of a read-only workspace takes it.
        """
        if self.conn.in_transaction:
            yield
            return
        self.conn.execute("BEGIN IMMEDIATE")
        try:
            before = self.conn.total_changes
            yield
            if has_changed := self.conn.total_changes != before and not dispensable:
                self.check_writable()
                if self.with_first_change:
                    self.with_first_change()
            self.conn.commit()
        except BaseException:
            self.conn.rollback()
            raise
        if has_changed:
            self.with_first_change = None

    @contextmanager
    def read(self) -> Iterator[None]:
        """Every query in the block sees the database as it stood at the first one. Writers are not held up."""
        if self.conn.in_transaction:
            yield
            return
        self.conn.execute("BEGIN")
        try:
            yield
        finally:
            self.conn.rollback()

    def stream(self, record: Callable[..., Record], sql: str, /, **parameters: Any) -> Iterator[Record]:
        """Each row, made by calling `record` with its columns by name."""
        cursor = self.conn.execute(sql, parameters)
        names = [column[0] for column in cursor.description]
        return (record(**dict(zip(names, values, strict=True))) for values in cursor)

    def all(self, record: Callable[..., Record], sql: str, /, **parameters: Any) -> list[Record]:
        return list(self.stream(record, sql, **parameters))

    def first(self, record: Callable[..., Record], sql: str, /, **parameters: Any) -> Record | None:
        return next(self.stream(record, sql, **parameters), None)

    def column(self, sql: str, /, **parameters: Any) -> list[Any]:
        return [values[0] for values in self.conn.execute(sql, parameters)]

    def value(self, sql: str, /, **parameters: Any) -> Any:
        return (self.conn.execute(sql, parameters).fetchone() or (None,))[0]

    def run(self, sql: str, /, **parameters: Any) -> int:
        """Change rows, and count them."""
        with self.write():
            return self.conn.execute(sql, parameters).rowcount

    def add(self, table: str, /, **values: Any) -> int:
        with self.write():
            return self.table(table).insert(values).last_rowid or 0

    def add_many(self, table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
        with self.write():
            places = ", ".join("?" * len(columns))
            self.conn.executemany(f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places})", rows)

    def change(self, table: str, row_id: int | str, /, **values: Any) -> None:
        with self.write():
            self.table(table).update(row_id, values)


def is_writable(path: Path) -> bool:
    """SQLite also makes files beside a database."""
    return os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)


def copy_database(path: Path, out: Path) -> None:
    """Copy any SQLite file in one read transaction, which in WAL mode holds up no writer."""
    # With no -shm file, SQLite cannot read a WAL database that it cannot write. But then nobody has it open.
    while not is_writable(path) and not Path(f"{path}-shm").exists():
        if _copy_files(path, out):
            return
    address = f"{path.resolve().as_uri()}?mode={'rw' if is_writable(path) else 'ro'}"
    with closing(sqlite3.connect(address, uri=True, timeout=60)) as live, closing(sqlite3.connect(out)) as copy:
        live.backup(copy)


def _copy_files(path: Path, out: Path) -> bool:
    """False if a writer came meanwhile."""
    before, logs = path.stat().st_mtime_ns, ("-wal", "-journal")
    for ending in ("", *logs):
        with suppress(FileNotFoundError):
            shutil.copyfile(f"{path}{ending}", f"{out}{ending}")
    if path.stat().st_mtime_ns != before:
        for ending in ("", *logs):
            Path(f"{out}{ending}").unlink(missing_ok=True)
        return False
    with closing(sqlite3.connect(out)) as copy:
        copy.execute("PRAGMA wal_checkpoint")  # takes in what a crash left in the log
    return True


def free_bytes_beside(db: Database) -> int:
    return shutil.disk_usage(db.path.parent).free
