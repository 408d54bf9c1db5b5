"""Segments: the distinct sources that are selected and paid for. A context or a plural form has its own."""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ...selection import count_words
from ..text import digest, fingerprint, fold_spaces, normalize
from . import settling
from .database import LISTED, Database, listed
from .tasks import OUT

_SEGMENTS = "SELECT id, text, coalesce(lines, text) AS source, digest AS key, words, trained, role, state FROM segments"


@dataclass(frozen=True)
class Segment:
    id: int
    text: str
    """The source with its whitespace folded."""
    source: str
    """The source with its lines."""
    key: bytes
    words: int
    trained: bool
    role: str | None
    state: str | None

    @property
    def variant(self) -> str:
        """What tells a context's or a form's own segment from the others of its source. Empty for any other."""
        return self.key[17:].hex()


class Size(NamedTuple):
    segments: int = 0
    words: int = 0


def by_id(db: Database, segment_id: int) -> Segment:
    return db.all(Segment, f"{_SEGMENTS} WHERE id = :id", id=segment_id)[0]


def key_of(source: str, context: str | None = None, form: str | None = None) -> bytes:
    """The digest of a unit's segment. The spaces within a line make no difference, and the breaks between lines do."""
    plain = digest(normalize(source))
    lines = fold_spaces(source) if "\n" in source.strip() else None
    if not (context or form or lines):
        return plain
    return plain + b"\0" + digest(fingerprint(normalize(context or ""), form, lines))[:8]


def lines_of(source: str) -> str | None:
    """A source of several lines as its translator sees it, with every indent."""
    return source.strip("\r\n").rstrip().replace("\r\n", "\n") if "\n" in source.strip() else None


def with_variant(db: Database, project_id: int, source: str, variant: str) -> Segment:
    """The segment of a source that has this `Segment.variant`. One with no role is made if there is none."""
    text = normalize(source)
    key = digest(text) + (b"\0" + bytes.fromhex(variant) if variant else b"")
    db.run(
        """INSERT OR IGNORE INTO segments (project_id, digest, text, lines, words)
        VALUES (:project, :key, :text, :lines, :words)""",
        project=project_id,
        key=key,
        text=text,
        lines=lines_of(source) if variant else None,
        words=count_words(text),
    )
    return db.all(Segment, f"{_SEGMENTS} WHERE project_id = :project AND digest = :key", project=project_id, key=key)[0]


def by_key(db: Database, project_id: int, key: bytes) -> Segment | None:
    return db.first(Segment, f"{_SEGMENTS} WHERE project_id = :project AND digest = :key", project=project_id, key=key)


def with_source(db: Database, project_id: int, source: str) -> list[Segment]:
    """Every segment of a source, starting with the one that has no context."""
    plain = digest(normalize(source))
    sql = f"{_SEGMENTS} WHERE project_id = :project AND digest BETWEEN :first AND :last ORDER BY digest"
    return db.all(Segment, sql, project=project_id, first=plain, last=plain + b"\1")


def size(db: Database, project_id: int, role: str, state: str | None = None) -> Size:
    return db.all(
        Size,
        """SELECT coalesce(sum(segments), 0) AS segments, coalesce(sum(words), 0) AS words FROM tallies
        WHERE project_id = :project AND role = :role AND state = coalesce(:state, state)""",
        project=project_id,
        role=role,
        state=state,
    )[0]


def has_dev(db: Database, project_id: int) -> bool:
    return size(db, project_id, "dev", "translated").segments > 0


def sizes(db: Database, project_id: int) -> dict[tuple[str, str], Size]:
    """By role and state."""
    # As one row: with each row that SQLite returns, a busy server's thread queues for the interpreter again.
    sql = "SELECT json_group_array(json_array(role, state, segments, words)) FROM tallies WHERE project_id = :project"
    return {(role, state): Size(*size) for role, state, *size in json.loads(db.value(sql, project=project_id))}


def free_pool(db: Database, project_id: int, most: int, seed: int) -> tuple[list[int], list[str]]:
    """The ids and texts of the segments that may be selected, in the order that they came: all, or about `most`."""
    return sample_of_pool(db, project_id, ("free",), most, seed)


def sample_of_pool(
    db: Database, project_id: int, states: Sequence[str], most: int, seed: int
) -> tuple[list[int], list[str]]:
    share = most / max(most, sum(size(db, project_id, "pool", state).segments for state in states))
    # Knuth's multiplicative hash spreads the ids evenly, so the sample is drawn without holding the pool in memory.
    sql = """SELECT id, text FROM segments WHERE project_id = :project AND role = 'pool' AND state = :state
        AND (id + :seed) * 2654435761 % 4294967296 < :share * 4294967296 ORDER BY id"""
    given = {"project": project_id, "share": share, "seed": seed}
    rows = [row for state in states for row in db.conn.execute(sql, given | {"state": state})]
    return [row[0] for row in rows], [row[1] for row in rows]


def free_words_in_short(db: Database, project_id: int, most_words: int) -> int:
    """The words of the free segments that have at most so many each."""
    sql = """SELECT coalesce(sum(words), 0) FROM segments WHERE project_id = :project AND role = 'pool'
        AND state = 'free' AND words <= :most"""
    return db.value(sql, project=project_id, most=most_words)


def covered_sources(db: Database, project_id: int) -> list[str]:
    """The pool's sources that are translated, or out for translation."""
    return db.column(
        """SELECT text FROM segments WHERE project_id = :project AND role = 'pool'
        AND state IN ('translated', 'taken') ORDER BY id""",
        project=project_id,
    )


def evaluation_sources(db: Database, project_id: int) -> list[str]:
    sql = """SELECT text FROM segments WHERE project_id = :project AND role IN ('dev', 'test')
        UNION ALL SELECT text FROM segments WHERE id IN (SELECT segment_id FROM held_out WHERE project_id = :project)"""
    return db.column(sql, project=project_id)


def make(db: Database, project_id: int, sources: Iterable[str]) -> None:
    """Segments with no role, for those of the sources that have none."""
    with db.write():
        sql = "INSERT OR IGNORE INTO segments (project_id, digest, text, words) VALUES (?, ?, ?, ?)"
        db.conn.executemany(sql, ((project_id, digest(text), text, count_words(text)) for text in sources))


def mark_trained(db: Database, project_id: int, sources: Sequence[str]) -> None:
    """From here on these sources can never join the dev or the test set."""
    with db.write():
        make(db, project_id, sources)
        sql = "UPDATE segments SET trained = 1 WHERE project_id = ? AND digest = ?"
        db.conn.executemany(sql, ((project_id, digest(source)) for source in sources))


def imported_as(db: Database, project_id: int, role: Literal["aim", "monolingual"]) -> list[str]:
    return db.column(
        """SELECT s.text FROM imports i JOIN units u ON u.import_id = i.id JOIN segments s ON s.id = u.segment_id
        WHERE i.project_id = :project AND i.role = :role AND i.state = 'active' ORDER BY i.id, u.position""",
        project=project_id,
        role=role,
    )


def texts(db: Database, project_id: int, role: str) -> Iterator[str]:
    """Read it to its end: an open query keeps this connection from writing once another has."""
    sql = "SELECT text FROM segments WHERE project_id = ? AND role = ?"
    return (text for (text,) in db.conn.execute(sql, [project_id, role]))


def some_texts(db: Database, project_id: int, role: str, most: int) -> list[str]:
    sql = "SELECT text FROM segments WHERE project_id = :project AND role = :role LIMIT :most"
    return db.column(sql, project=project_id, role=role, most=most)


def picked_sources(db: Database, project_id: int) -> list[str]:
    """What was ordered for training."""
    return db.column(
        """SELECT text FROM segments WHERE id IN (
            SELECT segment_id FROM tasks WHERE project_id = :project AND role = 'labeled' AND state != 'withdrawn'
        ) ORDER BY id""",
        project=project_id,
    )


def any_trained(db: Database, segment_ids: Iterable[int]) -> bool:
    return bool(
        db.value(
            f"SELECT 1 FROM same_source JOIN segments ON id = other_id WHERE segment_id IN {LISTED} AND trained",
            listed=listed(segment_ids),
        )
    )


def unfit_for_evaluation(db: Database, project_id: int) -> set[int]:
    """The ids of those whose source was trained on, translated for training, or is in either set already."""
    sql = """SELECT other_id FROM same_source WHERE segment_id IN (
        SELECT id FROM segments WHERE project_id = :project AND (trained OR role IN ('dev', 'test'))
        UNION SELECT segment_id FROM translations WHERE project_id = :project AND role = 'labeled'
    )"""
    return set(db.column(sql, project=project_id))


def buy_as(db: Database, segment_id: int, role: str) -> None:
    """Move a segment from the pool to the dev or the test set."""
    with db.write():
        db.change("segments", segment_id, bought_as=role)
        settling.settle(db, [segment_id])


def bought_in_vain(db: Database, project_id: int) -> set[int]:
    """Taken for the dev or test set, neither translated nor sent, and not needed: its file is gone, or the project has
    a set of its own. With a dev set of its own, a project buys no test set either."""
    own = """EXISTS (
        SELECT 1 FROM segments own JOIN translations t ON t.id = own.translation_id
        WHERE own.project_id = :project AND own.role = {} AND own.state = 'translated' AND t.import_id NOT NULL
    )"""
    return set(
        db.column(
            f"""SELECT id FROM segments s WHERE project_id = :project AND role IN ('dev', 'test')
            AND state IN ('free', 'taken', 'set_aside', 'gone') AND bought_as NOT NULL
            AND NOT EXISTS (SELECT 1 FROM translations WHERE segment_id = s.id AND role = s.role)
            AND NOT EXISTS (SELECT 1 FROM tasks WHERE segment_id = s.id AND {OUT} AND channel NOT NULL)
            AND (state = 'gone' OR {own.format("'dev'")} OR (role = 'test' AND {own.format("'test'")}))""",
            project=project_id,
        )
    )


def return_to_pool(db: Database, segment_ids: Collection[int]) -> None:
    with db.write():
        db.run(f"UPDATE segments SET bought_as = NULL WHERE id IN {LISTED}", listed=listed(segment_ids))
        settling.settle(db, segment_ids)


def bought_but_unordered(db: Database, project_id: int, role: str) -> list[int]:
    sql = """SELECT id FROM segments WHERE project_id = :project AND role = :role AND state = 'free'
        AND bought_as IS NOT NULL ORDER BY id"""
    return db.column(sql, project=project_id, role=role)


def ids_in(db: Database, project_id: int, role: str, *, translated: bool) -> list[int]:
    """Those that have a translation in use, or else those that a unit still needs one for."""
    has = "translation_id NOT NULL" if translated else "state IN ('free', 'taken', 'set_aside')"
    sql = f"SELECT id FROM segments WHERE project_id = :project AND role = :role AND {has} ORDER BY id"
    return db.column(sql, project=project_id, role=role)
