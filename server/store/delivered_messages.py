"""What is known of the translations in an app's files: those that Riffle delivered, and those of the last version."""

from collections.abc import Iterable
from typing import NamedTuple

from ...integration.formats import Unit
from ..text import digest, normalize
from .database import Database

Key = tuple[str, str]
"""A unit's id and its plural form."""


class Delivered(NamedTuple):
    key: Key
    source: str
    is_finished: bool


class Earlier(NamedTuple):
    source: str
    text: str | None
    is_finished: bool
    previous_source: str | None


def key_of(unit: Unit) -> Key:
    return unit.unit_id or "", unit.form or ""


def record(db: Database, project_id: int, texts: Iterable[tuple[Unit, str, bool]]) -> None:
    """Each is a unit, the text that it got, and whether that is people's finished work."""
    rows = [
        (project_id, digest(normalize(text)), *key_of(unit), normalize(unit.source), is_finished)
        for unit, text, is_finished in texts
    ]
    if rows:
        with db.write(dispensable=True):
            db.conn.executemany("INSERT OR REPLACE INTO delivered_messages VALUES (?, ?, ?, ?, ?, ?)", rows)


def under_key(db: Database, project_id: int, text: str, key: Key) -> list[Delivered]:
    """The times that this text was delivered under this key."""
    rows = db.conn.execute(
        """SELECT source, is_finished FROM delivered_messages
        WHERE project_id = ? AND text_digest = ? AND unit_id = ? AND form = ?""",
        [project_id, digest(normalize(text)), *key],
    )
    return [Delivered(key, source, bool(is_finished)) for source, is_finished in rows]


def of_import(db: Database, import_id: int) -> dict[Key, Earlier]:
    """A text that only --retranslate made unfinished counts as finished."""
    rows = db.conn.execute(
        """SELECT coalesce(unit_id, ''), coalesce(form, ''), s.text, coalesce(target, unfinished),
            target NOT NULL OR (i.own_translations = 'unfinished' AND previous_source IS NULL), previous_source
        FROM units u JOIN segments s ON s.id = u.segment_id JOIN imports i ON i.id = u.import_id WHERE i.id = ?""",
        [import_id],
    )
    return {(row[0], row[1]): Earlier(row[2], row[3] and normalize(row[3]), bool(row[4]), row[5]) for row in rows}
