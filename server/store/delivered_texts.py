"""The machine texts that deliveries gave, so that a lead can find them and judge them."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from .. import clock
from . import search_index
from .database import LISTED, Database, listed


class DeliveredText(NamedTuple):
    id: int
    segment_id: int
    text: str
    confidence: float
    is_current: bool
    created_at: str


def record(db: Database, project_id: int, delivered: Iterable[int], machine: Mapping[int, tuple[str, float]]) -> None:
    """`delivered` has the ids of a delivery's segments, and `machine` the text and confidence of the model's."""
    with db.write(dispensable=True):
        kept, stamp = set(), clock.now()
        for old in of_segments(db, delivered):
            text, confidence = machine.get(old.segment_id, (None, None))
            if old.is_current and old.text == text:
                kept.add(old.segment_id)
                db.run("UPDATE delivered_texts SET confidence = :new WHERE id = :id", new=confidence, id=old.id)
            elif old.is_current:
                db.run("UPDATE delivered_texts SET is_current = 0 WHERE id = :id", id=old.id)
        new = [(project_id, at, text, sure, stamp) for at, (text, sure) in machine.items() if at not in kept]
        db.add_many("delivered_texts", ("project_id", "segment_id", "text", "confidence", "created_at"), new)
        search_index.add(db, (row[:3] for row in new))


def of_segments(db: Database, segment_ids: Iterable[int]) -> list[DeliveredText]:
    """Oldest first."""
    sql = f"SELECT {', '.join(DeliveredText._fields)} FROM delivered_texts WHERE segment_id IN {LISTED} ORDER BY id"
    return db.all(DeliveredText, sql, listed=listed(segment_ids))
