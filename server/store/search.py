"""Finds a project's segments by their words, file, translator, origin, status and confidence."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice
from typing import Literal, NamedTuple

from . import search_index
from .database import LISTED, Database, listed
from .search_words import match_expression
from .versions import AUTHOR, IS_RETRACTED, Status

Origin = Literal["paid", "correction", "file", "suspect", "match", "model", "none"]
"""Where a segment's present text comes from. With `none`, it has no text, or only an unfinished one."""

FEW = 20_000
"""A filter that keeps fewer segments is worked out once. A wider one is tested on each segment that is found."""

ORIGIN = f"""CASE
    WHEN s.translation_id NOT NULL THEN (
        SELECT iif(import_id, 'file', iif(origin = 'correction', origin, 'paid')) FROM translations
        WHERE id = s.translation_id
    )
    WHEN EXISTS (
        SELECT 1 FROM translations t WHERE t.segment_id = s.id AND +t.status = 'suspect' AND NOT {IS_RETRACTED}
    ) THEN 'suspect'
    WHEN s.state = 'translated' THEN 'file'
    WHEN s.state = 'matched' THEN 'match'
    WHEN EXISTS (SELECT 1 FROM delivered_texts WHERE segment_id = s.id AND +is_current) THEN 'model'
    ELSE 'none' END"""
"""SQL for the `Origin` of the segment `s`."""
_UNTRANSLATED = """m.project_id = :project AND m.role IN ('dev', 'pool', 'test')
    AND m.state IN ('free', 'set_aside', 'taken')"""


@dataclass(frozen=True)
class Filters:
    search: str = ""
    import_id: int | None = None
    translator: str | None = None
    status: Status | None = None
    origin: Origin | None = None
    max_confidence: float | None = None


class _Rows(NamedTuple):
    """The rows of a table that lead to the segments which one filter keeps."""

    table: str
    segment_id: str
    order: str
    within: str
    """The condition by which an index finds them."""
    condition: str = "1"


_OF_FILE = _Rows("units u", "u.segment_id", "u.position", "u.import_id = :import_id")


def segment_ids(db: Database, project_id: int, filters: Filters, most: int) -> list[int]:
    """The first of those that fit every filter.

    The order is that of the first filter: the text's own for words or a file, the least sure first for machine
    texts, and otherwise the newest translation first.
    """
    words = match_expression(filters.search)
    if filters.search.strip() and not words:
        return []
    given = vars(filters) | {"project": project_id, "words": words}
    leading, *others = _rows(filters)
    tests, narrowest, (first, last) = [leading.within, leading.condition], None, _span(db, filters.import_id, others)
    for rows in others:
        sql = f"SELECT {rows.segment_id} FROM {rows.table} WHERE {rows.within} AND {rows.condition} LIMIT {FEW}"
        if len(kept := db.column(sql, **given)) < FEW:
            narrowest = set(kept) if narrowest is None else narrowest.intersection(kept)
        else:
            # The plus keeps SQLite to the index by segment.
            own = f"{rows.segment_id} = s.id AND +({rows.within}) AND {rows.condition}"
            tests.append(f"EXISTS (SELECT 1 FROM {rows.table} WHERE {own})")
    if narrowest is not None:
        if not narrowest:
            return []
        tests.insert(0, f"+({leading.segment_id}) IN {LISTED}")
        first, last = min(narrowest), max(narrowest)
    tests.insert(0, f"+({leading.segment_id}) BETWEEN {first} AND {last}")
    given |= {"first": search_index.row_id(project_id, first), "end": search_index.row_id(project_id, last + 1)}
    if filters.origin:
        tests.append(f"{ORIGIN} = :origin")
    if filters.max_confidence is not None:
        tests.append(f"{ORIGIN} = 'model'")
    sql = f"""SELECT s.id FROM {leading.table} CROSS JOIN segments s ON s.id = {leading.segment_id}
        WHERE {" AND ".join(tests)} AND s.role NOT NULL ORDER BY {leading.order}"""
    with closing(db.conn.execute(sql, given | {"listed": listed(narrowest or ())})) as found:
        return list(islice(_distinct(found), most))


def _span(db: Database, import_id: int | None, others: list[_Rows]) -> tuple[int, int]:
    """The lowest and the highest id that a segment of the file has. Most of a file's segments were made together."""
    if _OF_FILE not in others:
        return 0, 2**search_index.SEGMENT_BITS - 2
    sql = "SELECT coalesce(min(segment_id), 0), coalesce(max(segment_id), 0) FROM units WHERE import_id = ?"
    return db.conn.execute(sql, [import_id]).fetchone()


def _rows(filters: Filters) -> list[_Rows]:
    found = []
    if filters.search.strip():
        within = "search_words MATCH :words AND search_words.rowid >= :first AND search_words.rowid < :end"
        found.append(_Rows("search_words", search_index.SEGMENT_ID, "search_words.rowid", within))
    if filters.max_confidence is not None or filters.origin == "model":
        within = "d.project_id = :project AND d.is_current AND d.confidence <= coalesce(:max_confidence, 1)"
        found.append(_Rows("delivered_texts d", "d.segment_id", "d.confidence, d.segment_id", within))
    if filters.import_id is not None:
        found.append(_OF_FILE)
    if filters.translator or filters.status:
        found.append(_versions(filters.status, f"{AUTHOR} = :translator COLLATE NOCASE" if filters.translator else ""))
    if filters.origin in ("paid", "correction"):
        found.append(_versions(None, f"(t.origin = 'correction') = {int(filters.origin == 'correction')}"))
    elif filters.origin == "suspect":
        found.append(_versions("suspect"))
    elif filters.origin == "match":
        within = "m.project_id = :project AND m.role = 'pool' AND m.state = 'matched'"
        found.append(_Rows("segments m", "m.id", "m.id", within))
    elif filters.origin == "none":
        undelivered = "NOT EXISTS (SELECT 1 FROM delivered_texts WHERE segment_id = m.id AND +is_current)"
        found.append(_Rows("segments m", "m.id", "m.role, m.state, m.id", _UNTRANSLATED, undelivered))
    return found or [_versions(None)]


def _versions(status: Status | None, of_people: str = "") -> _Rows:
    """`of_people` is a condition on the translations that were written in Riffle."""
    within, conditions = "t.project_id = :project", [of_people or "1"]
    if status == "retracted":
        within = "t.id IN (SELECT translation_id FROM retracted) AND +t.project_id = :project"
        return _Rows("translations t", "t.segment_id", "t.id DESC", within, conditions[0])
    if status:
        # As a literal, or SQLite would not use the partial indexes.
        within += f" AND t.status = '{status}'"
        conditions.append(f"NOT {IS_RETRACTED}")
    if of_people or status in ("replaced", "withdrawn"):
        within += " AND t.import_id IS NULL"
    return _Rows("translations t", "t.segment_id", "t.id DESC", within, " AND ".join(conditions))


def _distinct(rows: Iterator[tuple[int]]) -> Iterator[int]:
    seen = set()
    for (segment_id,) in rows:
        if segment_id not in seen:
            seen.add(segment_id)
            yield segment_id


class Listed(NamedTuple):
    id: int
    source: str
    role: str
    state: str
    origin: Origin
    translation_id: int | None


def by_ids(db: Database, project_id: int, ids: list[int]) -> list[Listed]:
    """In the order given. Another project's are left out."""
    sql = f"""SELECT s.id, coalesce(lines, text) AS source, role, state, {ORIGIN} AS origin, translation_id
        FROM json_each(:listed) given CROSS JOIN segments s ON s.id = given.value
        WHERE +project_id = :project AND role NOT NULL ORDER BY given.key"""
    return db.all(Listed, sql, listed=listed(ids), project=project_id)


def people(db: Database, project_id: int) -> list[str]:
    """Everyone who has written a translation or a correction."""
    sql = f"""SELECT DISTINCT {AUTHOR} COLLATE NOCASE FROM translations t
        WHERE project_id = :project AND import_id IS NULL AND translator NOT NULL ORDER BY 1"""
    return db.column(sql, project=project_id)
