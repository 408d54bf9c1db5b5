"""Brings a database from the format of any earlier release to the present one."""

from importlib.resources import files
from pathlib import Path

import sqlite_utils

from ..errors import RiffleError
from . import damage, first_format, settling
from .database import Database

migrations = sqlite_utils.Migrations("riffle")


def _run_scripts(db: sqlite_utils.Database, version: int) -> None:
    """A format's scripts are the files in `formats` that start with its number. None depends on another."""
    for script in sorted((files(__package__ or "") / "formats").iterdir(), key=lambda script: script.name):
        if script.name.removesuffix(".sql").partition("-")[0] == str(version):
            db.executescript(script.read_text("utf-8"))


@migrations()
def create_schema(db: sqlite_utils.Database) -> None:
    _run_scripts(db, 1)


@migrations()
def format_2(db: sqlite_utils.Database) -> None:
    _run_scripts(db, 2)


@migrations()
def format_3(db: sqlite_utils.Database) -> None:
    _run_scripts(db, 3)


def version_of(db: Database) -> int:
    """The database's format version, which is 0 for a new one. A newer release's format is refused."""
    known = {migration.name for migration in migrations._migrations}
    applied = {migration.name for migration in migrations.applied(db)}
    # sqlite-utils passes over migrations that it doesn't know, and would go on to write in an older shape.
    if newer := applied - known:
        raise RiffleError(f"This workspace was written by a newer Riffle ({', '.join(sorted(newer))}). Upgrade Riffle.")
    return len(applied)


def present_version() -> int:
    return len(migrations._migrations)


def migrate(db: Database, copies: Path) -> None:
    """Apply every pending migration in one transaction, so that a failure leaves the database as it was.

    `copies` is the folder with the copies of the imported files.
    """
    db.enable_wal()
    migrations.ensure_migrations_table(db)
    # Rebuilding a table drops it for a moment, which foreign keys forbid. They are checked once, at the end.
    db.conn.execute("PRAGMA foreign_keys = OFF")
    try:
        with db.write(dispensable=True):  # a read-only workspace's copy is upgraded too
            for migration in migrations.pending(db):
                triggers = _triggers(db)
                migration.fn(db)
                migrations._record_applied(db, migration.name)
                # sqlite-utils' transform() drops a table's triggers, and these keep translations append-only.
                for name in triggers.keys() - _triggers(db).keys():
                    db.conn.execute(triggers[name])
            settling.settle_contested(db)
            first_format.count_unused_translations(db, copies)
            damage.check_references(db)
    finally:
        db.conn.execute("PRAGMA foreign_keys = ON")


def _triggers(db: Database) -> dict[str, str]:
    return dict(db.conn.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'").fetchall())
