"""A transaction that is always rolled back."""

from collections.abc import Iterator
from contextlib import contextmanager

from .database import Database


@contextmanager
def rolled_back(db: Database) -> Iterator[None]:
    """The block sees its own changes. Nobody else ever does, and they do not reach the audit log."""
    is_nested = db.conn.in_transaction
    db.conn.execute("SAVEPOINT rehearsal" if is_nested else "BEGIN IMMEDIATE")
    try:
        yield
    finally:
        if not is_nested:
            db.conn.rollback()
        elif db.conn.in_transaction:
            db.conn.execute("ROLLBACK TO rehearsal")
            db.conn.execute("RELEASE rehearsal")
