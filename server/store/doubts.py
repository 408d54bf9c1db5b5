"""The texts that deliveries marked as ones to check.

When a delivered file comes back as the next version, such a mark is Riffle's own and dates from the delivery. So an
answer or a verdict that came in between still counts.
"""

from collections.abc import Iterable

from .database import LISTED, Database, listed
from .trust import Choice, Place


def record(db: Database, delivered: Iterable[tuple[Place, Choice | None]]) -> None:
    finished, doubted = set(), {}
    for place, choice in delivered:
        if choice and choice.is_finished:
            finished.add(place.segment_id)
        elif choice and choice.translation_id:
            doubted[place.segment_id] = choice
    with db.write(dispensable=True):
        db.run(f"DELETE FROM delivered_doubts WHERE segment_id IN {LISTED}", listed=listed(finished - doubted.keys()))
        for segment_id, choice in doubted.items():
            db.run(
                """INSERT INTO delivered_doubts (segment_id, text, marked_after)
                VALUES (:segment, :text, coalesce(:suspect - 1, (SELECT max(id) FROM translations)))
                ON CONFLICT DO UPDATE SET text = :text, marked_after = excluded.marked_after WHERE text != :text""",
                segment=segment_id,
                text=choice.text.strip(),
                suspect=choice.translation_id if choice.origin == "suspect" else None,
            )
