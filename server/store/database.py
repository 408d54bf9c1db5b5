"""A connection to the workspace's SQLite file, and the file's format."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path
from typing import Any

import sqlite_utils

from ..errors import RiffleError

Row = dict[str, Any]

BUSY_SECONDS = 120  # longer than the largest import takes to activate

migrations = sqlite_utils.Migrations("riffle")


@migrations()
def create_schema(db: sqlite_utils.Database) -> None:
    db.executescript((files(__package__ or "") / "schema.sql").read_text("utf-8"))


class Database(sqlite_utils.Database):
    """For one thread. SQL takes named parameters."""

    def __init__(self, path: Path) -> None:
        super().__init__(sqlite3.connect(path, timeout=BUSY_SECONDS), execute_plugins=False)
        for pragma in ("foreign_keys = ON", "synchronous = FULL", "cache_size = -64000"):
            self.conn.execute(f"PRAGMA {pragma}")

    @contextmanager
    def write(self) -> Iterator[None]:
        """A transaction that holds the write lock from its start, so that a read before a write cannot fail it."""
        if self.conn.in_transaction:
            yield
            return
        self.conn.execute("BEGIN IMMEDIATE")
        try:
            yield
            self.conn.commit()
        except BaseException:
            self.conn.rollback()
            raise

    def stream(self, sql: str, **parameters: Any) -> Iterator[Row]:
        cursor = self.conn.execute(sql, parameters)
        names = [column[0] for column in cursor.description]
        return (dict(zip(names, values, strict=True)) for values in cursor)

    def rows(self, sql: str, **parameters: Any) -> list[Row]:
        return list(self.stream(sql, **parameters))

    def row(self, sql: str, **parameters: Any) -> Row | None:
        return next(self.stream(sql, **parameters), None)

    def column(self, sql: str, **parameters: Any) -> list[Any]:
        return [values[0] for values in self.conn.execute(sql, parameters)]

    def value(self, sql: str, **parameters: Any) -> Any:
        return (self.conn.execute(sql, parameters).fetchone() or (None,))[0]

    def run(self, sql: str, **parameters: Any) -> int:
        """Change rows, and count them."""
        with self.write():
            return self.conn.execute(sql, parameters).rowcount

    def add(self, table: str, /, **values: Any) -> int:
        with self.write():
            return self.table(table).insert(values).last_rowid or 0

    def change(self, table: str, row_id: int | str, /, **values: Any) -> None:
        with self.write():
            self.table(table).update(row_id, values)


def migrate(db: Database) -> None:
    db.enable_wal()
    if migrations.pending(db):
        migrations.apply(db)


def check_format(db: Database) -> None:
    """It only reads."""
    known = {migration.name for migration in migrations._migrations}
    # sqlite-utils passes over migrations that it doesn't know, and would go on to write in an older shape.
    applied = db.column("SELECT name FROM _sqlite_migrations") if db.table("_sqlite_migrations").exists() else []
    if newer := set(applied) - known:
        raise RiffleError(f"This workspace was written by a newer Riffle ({', '.join(sorted(newer))}). Upgrade Riffle.")
