"""How far the words of a project's files are translated."""

from collections.abc import Collection
from typing import NamedTuple

from ..text import has_letters
from .database import LISTED, Database, listed


class FileWords(NamedTuple):
    import_id: int
    finished: int
    matched: int
    repeated: int
    new: int
    new_segments: int
    ordered: int
    """Of the new words."""


def of_files(db: Database, project_id: int, also_matched: Collection[int] = ()) -> list[FileWords]:
    """A segment that is still needed is new in one file, and repeated everywhere else.

    That is a file for people only, or else the first by path.
    One with no letters is delivered as it is, and so counts as finished.
    """
    unsure = """SELECT id, text FROM segments WHERE project_id = ? AND role = 'pool' AND state = 'free'
        AND text NOT GLOB '*[A-Za-z]*'"""
    letterless = [row[0] for row in db.conn.execute(unsure, [project_id]) if not has_letters(row[1])]
    return db.all(
        FileWords,
        f"""WITH grouped AS (
            SELECT i.id AS import_id, i.name, s.id, s.words, s.state, p.priority, count(*) AS units, CASE
                WHEN u.target NOT NULL OR u.correction_id NOT NULL OR s.state = 'translated' THEN 'finished'
                WHEN s.id IN (SELECT value FROM json_each(:letterless)) THEN 'finished'
                WHEN s.state = 'matched' OR s.id IN {LISTED} THEN 'matched' ELSE 'needed' END AS kind
            FROM imports i LEFT JOIN file_priorities p ON p.project_id = i.project_id AND p.name = i.name
            CROSS JOIN units u ON u.import_id = i.id CROSS JOIN segments s ON s.id = u.segment_id
            WHERE i.project_id = :project AND i.state = 'active' AND i.role = 'pool' GROUP BY i.id, s.id, kind
        ), ranked AS (
            SELECT *, kind = 'needed' AND row_number() OVER (
                PARTITION BY id, kind ORDER BY priority IS NOT 'people-only', name, import_id
            ) = 1 AS is_new FROM grouped
        )
        SELECT import_id, sum((kind = 'finished') * units * words) AS finished,
            sum((kind = 'matched') * units * words) AS matched,
            sum((kind = 'needed') * (units - is_new) * words) AS repeated, sum(is_new * words) AS new,
            sum(is_new) AS new_segments, sum(is_new * (state = 'taken') * words) AS ordered
        FROM ranked GROUP BY import_id ORDER BY min(name), import_id""",
        project=project_id,
        listed=listed(also_matched),
        letterless=listed(letterless),
    )


def sample_of_segments(db: Database, project_id: int, share: float) -> list[tuple[int, str, int, str]]:
    """The id, text, words and state of about this share of the segments that a file to translate can hold.

    A dev or test source whose translation was retracted is not for sale, so it counts as set aside.
    """
    return db.conn.execute(
        """SELECT id, text, words, iif(role != 'pool' AND state = 'free', 'set_aside', state) FROM segments
        WHERE project_id = :project AND role IN ('pool', 'dev', 'test')
        AND id * 2654435761 % 4294967296 < :share * 4294967296""",
        {"project": project_id, "share": share},
    ).fetchall()


def learned_words(db: Database, project_id: int) -> tuple[int, int]:
    """Of the pool's translated words, those that a model has trained on, and the others."""
    return db.conn.execute(
        """SELECT coalesce(sum(trained * words), 0), coalesce(sum((NOT trained) * words), 0) FROM segments
        WHERE project_id = ? AND role = 'pool' AND state = 'translated'""",
        [project_id],
    ).fetchone()
