"""Looks for damage in the database's file."""

from ..errors import DamagedDatabase
from .database import Database


def check(db: Database) -> None:
    """Read every page, and compare each index with its table."""
    if (verdict := db.value("PRAGMA integrity_check(1)")) != "ok":
        raise DamagedDatabase(verdict.splitlines()[-1])


def check_references(db: Database) -> None:
    if table := db.value("PRAGMA foreign_key_check"):
        raise DamagedDatabase(f"a row of {table} refers to one that is missing")
