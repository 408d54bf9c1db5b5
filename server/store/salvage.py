"""Copies the rows that can still be read from a damaged database, of any format, into a new one."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import search_index, settling
from .database import Database

MOST_UNREADABLE = 100_000
"""A table is taken to have ended after this many unreadable row ids in a row."""

Row = tuple[Any, ...]


@dataclass(frozen=True)
class Salvage:
    damaged_tables: list[str]
    orphans: dict[str, int]
    """By table, the rows that need a lost one. They are moved to the table `lost_and_found`."""


def salvage(damaged: Path, out: Path) -> Salvage:
    with closing(sqlite3.connect(damaged)) as old, closing(sqlite3.connect(out)) as new:
        old.execute("PRAGMA writable_schema = ON")  # or a file that was cut short is refused whole
        schema = old.execute(
            """SELECT type, name, sql FROM sqlite_master WHERE sql NOT NULL
            ORDER BY sql NOT LIKE 'CREATE VIRTUAL%', rowid"""
        ).fetchall()
        new.execute("PRAGMA journal_mode = WAL")
        tables = [(name, sql) for kind, name, sql in schema if kind == "table" and not name.startswith("sqlite_")]
        for name, sql in tables:
            if not _has_table(new, name):  # a virtual table brings its own
                new.execute(sql)
        stored = [name for name, sql in tables if not sql.startswith("CREATE VIRTUAL")]
        damaged_tables = [name for name in stored if not _copy_table(old, new, name)]
        with suppress(sqlite3.DatabaseError):  # so that no lost row's id is given out again
            last_ids = old.execute("SELECT name, seq FROM sqlite_sequence").fetchall()
            new.execute("DELETE FROM sqlite_sequence")
            new.executemany("INSERT INTO sqlite_sequence VALUES (?, ?)", last_ids)
        orphans = _set_orphans_aside(new)
        for kind, _, sql in schema:
            if kind != "table":
                new.execute(sql)
        new.commit()
    return Salvage(damaged_tables, orphans)


def settle_again(db: Database) -> None:
    """Work out afresh what followed from the rows that are lost."""
    with db.write():
        search_index.clear(db)
        db.run("DELETE FROM tallies")
        db.run("UPDATE segments SET role = NULL, state = NULL, translation_id = NULL")
        settling.settle(db, db.column("SELECT id FROM segments"))
        db.run("DELETE FROM spending")
        db.run(
            """INSERT INTO spending (project_id, paid_words, paid_money, open_words, open_money)
            SELECT project_id, sum(paid_words), sum(paid_money), sum(open_words), sum(open_money)
            FROM task_costs GROUP BY project_id"""
        )


def _has_table(db: sqlite3.Connection, name: str) -> bool:
    return db.execute("SELECT 1 FROM sqlite_master WHERE name = ?", [name]).fetchone() is not None


def _key(db: sqlite3.Connection, table: str) -> list[str]:
    """The columns by which the table's pages are ordered."""
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = ? AND sql LIKE '%WITHOUT ROWID'", [table]).fetchone():
        return [name for (name,) in db.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [table])]
    return ["rowid"]


def _copy_table(old: sqlite3.Connection, new: sqlite3.Connection, table: str) -> bool:
    """False if some of it could not be read."""
    places = ", ".join("?" for _ in new.execute("SELECT 1 FROM pragma_table_info(?)", [table]))
    insert, key = f'INSERT OR IGNORE INTO "{table}" VALUES ({places})', _key(new, table)
    new.execute(f'DELETE FROM "{table}"')
    with suppress(sqlite3.DatabaseError):
        new.executemany(insert, old.execute(f'SELECT * FROM "{table}" NOT INDEXED ORDER BY {", ".join(key)}'))
        return True
    new.executemany(insert, _one_by_one(old, table) if key == ["rowid"] else _from_the_end(old, table, key))
    return False


def _one_by_one(old: sqlite3.Connection, table: str) -> Iterator[Row]:
    row_id, unreadable = 0, 0
    while unreadable < MOST_UNREADABLE:
        try:
            sql = f'SELECT rowid, * FROM "{table}" NOT INDEXED WHERE rowid >= ? ORDER BY rowid LIMIT 1'
            if (row := old.execute(sql, [row_id]).fetchone()) is None:
                return
        except sqlite3.DatabaseError:
            row_id, unreadable = row_id + 1, unreadable + 1
        else:
            row_id, unreadable = max(row[0], row_id) + 1, 0
            yield row[1:]


def _from_the_end(old: sqlite3.Connection, table: str, key: list[str]) -> Iterator[Row]:
    with suppress(sqlite3.DatabaseError):
        yield from old.execute(f'SELECT * FROM "{table}" NOT INDEXED ORDER BY {" DESC, ".join(key)} DESC')


def _set_orphans_aside(db: sqlite3.Connection) -> dict[str, int]:
    """A reference to a lost row is emptied where it may be, so that a translation outlives its task."""
    references = db.execute(
        """SELECT t.name, k."from", k."table", c."notnull" OR c.pk FROM sqlite_master t
        JOIN pragma_foreign_key_list(t.name) k JOIN pragma_table_info(t.name) c ON c.name = k."from"
        WHERE t.type = 'table'"""
    ).fetchall()
    moved, before = Counter[str](), None
    while before != db.total_changes:
        before = db.total_changes
        for table, column, parent, is_needed in references:
            dangling = f'"{column}" NOT NULL AND "{column}" NOT IN (SELECT id FROM "{parent}")'
            if not is_needed:
                db.execute(f'UPDATE "{table}" SET "{column}" = NULL WHERE {dangling}')
            elif rows := (cursor := db.execute(f'DELETE FROM "{table}" WHERE {dangling} RETURNING *')).fetchall():
                names = [each[0] for each in cursor.description]
                texts = (json.dumps(dict(zip(names, row, strict=True)), default=bytes.hex) for row in rows)
                db.execute("CREATE TABLE IF NOT EXISTS lost_and_found (from_table TEXT, row TEXT)")
                db.executemany("INSERT INTO lost_and_found VALUES (?, ?)", ((table, text) for text in texts))
                moved[table] += len(rows)
    return dict(moved)
