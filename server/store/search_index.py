"""Keeps the full-text index of sources and their translations. Nothing leaves it, so earlier versions are found too."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice

from ..text import digest
from .database import LISTED, Database, listed
from .search_words import indexed

TEXT_BITS, SEGMENT_BITS = 12, 36
"""A row's id holds its project's id, its segment's id, and the number of the text, where the source is 0.
So a project's rows are one range, and they come in the order of their segments."""
CHUNK = 20_000

SEGMENT_ID = f"(search_words.rowid >> {TEXT_BITS}) & {2**SEGMENT_BITS - 1}"
"""SQL for the segment of a row of the index."""

_TEXTS = "SELECT s.project_id, s.id, {} FROM {} CROSS JOIN segments s ON s.id = segment_id"


def row_id(project_id: int, segment_id: int, number: int = 0) -> int:
    return (((project_id << SEGMENT_BITS) + segment_id) << TEXT_BITS) + number


def catch_up(db: Database) -> None:
    """Index the new segments, and what people have written in Riffle. After an upgrade, that is everything."""
    with db.write():
        if not (done := db.conn.execute("SELECT segment_id, translation_id FROM search_progress").fetchone()):
            db.run("INSERT INTO search_progress VALUES (0, 0)")
            add_units(db, "units")
            add(db, db.conn.execute(_TEXTS.format("d.text", "delivered_texts d")))
            done = 0, 0
        latest = tuple(db.value(f"SELECT coalesce(max(id), 0) FROM {name}") for name in ("segments", "translations"))
        if latest == done:
            return
        sources = db.conn.execute("SELECT project_id, id, text FROM segments WHERE id > ? ORDER BY id", done[:1])
        for chunk in _chunks(sources):
            _insert(db, [(row_id(project_id, segment_id), text) for project_id, segment_id, text in chunk])
        written = f"{_TEXTS.format('t.text', 'translations t')} WHERE t.id > ? AND +t.import_id IS NULL"
        add(db, db.conn.execute(written, done[1:]))
        db.conn.execute("UPDATE search_progress SET segment_id = ?, translation_id = ?", latest)


def add_units(db: Database, units: str, **parameters: object) -> None:
    """Index files' own translations. `units` is SQL for rows with a `segment_id`, a `target` and an `unfinished`."""
    text = "coalesce(target, unfinished)"
    add(db, db.conn.execute(f"{_TEXTS.format(text, units)} WHERE {text} NOT NULL", parameters))


def add(db: Database, texts: Iterable[tuple[int, int, str]]) -> None:
    """Each is a project's id, a segment's id and a translation."""
    with db.write():
        for chunk in _chunks(texts):
            known: defaultdict[int, set[bytes]] = defaultdict(set)
            sql = f"SELECT segment_id, digest FROM searched_texts WHERE segment_id IN {LISTED}"
            for segment_id, mark in db.conn.execute(sql, {"listed": listed({each[1] for each in chunk})}):
                known[segment_id].add(mark)
            rows, marks = [], []
            for project_id, segment_id, text in chunk:
                own, mark = known[segment_id], digest(text)[:8]
                if mark not in own and len(own) + 1 < 2**TEXT_BITS:
                    own.add(mark)
                    marks.append((segment_id, mark))
                    rows.append((row_id(project_id, segment_id, len(own)), text))
            db.add_many("searched_texts", ("segment_id", "digest"), marks)
            _insert(db, rows)


def clear(db: Database) -> None:
    """The next `catch_up` then builds it again."""
    db.run("INSERT INTO search_words (search_words) VALUES ('delete-all')")
    db.run("DELETE FROM searched_texts")
    db.run("DELETE FROM search_progress")


def _insert(db: Database, rows: list[tuple[int, str]]) -> None:
    # FTS5 writes out what it has gathered whenever an id is lower than the one before.
    db.add_many("search_words", ("rowid", "words"), ((at, indexed(text)) for at, text in sorted(rows)))


def _chunks(rows: Iterable[tuple[int, int, str]]) -> Iterator[list[tuple[int, int, str]]]:
    left = iter(rows)
    while chunk := list(islice(left, CHUNK)):
        yield chunk
