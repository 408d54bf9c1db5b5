"""What confidence learns from: machine texts with their features, and what people then wrote."""

import json
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..text import digest, normalize
from .database import Database


class Prediction(NamedTuple):
    source: str
    text: str
    features: Mapping[str, float]


class Outcome(NamedTuple):
    checkpoint_id: int
    source_digest: bytes
    text: str
    features: str
    """JSON, by name."""
    reference: str
    was_shown: bool
    """Whether the translator started from a draft."""


def _of_source(segment: str, source_digest: str) -> str:
    """SQL for whether the segment has that source, in any context."""
    return f"""{segment}.project_id = :project
    AND {segment}.digest BETWEEN {source_digest} AND CAST({source_digest} || x'01' AS BLOB)"""


def save(
    db: Database, project_id: int, checkpoint_id: int, made: Iterable[Prediction], dev_run: str | None = None
) -> None:
    """Outside a dev run, a source that has ever been translated is passed over: the model may have seen the answer."""
    shared = {"project": project_id, "checkpoint": checkpoint_id, "run": dev_run}
    rows = (
        shared | {"source": digest(normalize(each.source)), "text": each.text, "features": json.dumps(each.features)}
        for each in made
    )
    with db.write(dispensable=True):
        db.conn.executemany(
            f"""INSERT OR REPLACE INTO predictions (project_id, checkpoint_id, source_digest, text, features, dev_run)
            SELECT :project, :checkpoint, :source, :text, :features, :run WHERE :run NOT NULL OR NOT EXISTS (
                SELECT 1 FROM segments s CROSS JOIN translations t ON t.segment_id = s.id
                WHERE {_of_source("s", ":source")}
            )""",
            rows,
        )


def has_dev_run(db: Database, checkpoint_id: int, dev_run: str) -> bool:
    sql = "SELECT 1 FROM predictions WHERE checkpoint_id = :checkpoint AND dev_run = :run"
    return bool(db.value(sql, checkpoint=checkpoint_id, run=dev_run))


def outcomes(db: Database, project_id: int, checkpoint_id: int, limit: int) -> list[Outcome]:
    """The checkpoint's own come first, then the other checkpoints', each newest first. Only a translation in use
    counts, so none that is suspect or retracted; nor does a draft that was accepted unread, or a test source."""

    def latest(comparison: str, limit: int) -> list[Outcome]:
        return db.all(
            Outcome,
            f"""SELECT p.checkpoint_id, p.source_digest, p.text, p.features, t.text AS reference,
                t.draft NOT NULL AS was_shown
            FROM predictions p INDEXED BY predictions_by_project
            CROSS JOIN segments s ON {_of_source("s", "p.source_digest")}
            CROSS JOIN translations t ON t.id = s.translation_id
            WHERE p.project_id = :project AND p.checkpoint_id {comparison} :checkpoint
            AND (p.dev_run IS NULL OR s.role = 'dev' OR s.id IN (SELECT segment_id FROM held_out))
            AND (t.reviewed OR NOT EXISTS (
                SELECT 1 FROM json_each(t.findings) WHERE json_extract(value, '$.code') = 'unread'
            )) AND NOT EXISTS (SELECT 1 FROM segments o WHERE {_of_source("o", "p.source_digest")} AND +o.role = 'test')
            ORDER BY p.id DESC LIMIT :limit""",
            project=project_id,
            checkpoint=checkpoint_id,
            limit=limit,
        )

    own = latest("=", limit)
    return own + latest("!=", limit - len(own))


def latest_pairs(db: Database, project_id: int, limit: int) -> list[tuple[str, str]]:
    """The newest accepted translations that stand, with none of a dev, test or held-out source."""
    return db.conn.execute(
        f"""SELECT s.text, t.text FROM standing_translations t CROSS JOIN segments s ON s.id = t.segment_id
        LEFT JOIN imports i ON i.id = t.import_id
        WHERE t.project_id = :project AND t.status = 'accepted' AND t.role NOT IN ('dev', 'test')
        AND coalesce(i.state, 'active') NOT IN ('staging', 'undone') AND NOT EXISTS (
            SELECT 1 FROM segments o WHERE {_of_source("o", "substr(s.digest, 1, 16)")}
            AND (+o.role IN ('dev', 'test') OR EXISTS (SELECT 1 FROM held_out WHERE segment_id = o.id))
        ) ORDER BY t.id DESC LIMIT :limit""",
        {"project": project_id, "limit": limit},
    ).fetchall()
