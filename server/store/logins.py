"""The dashboard's logins that have not ended."""

from .. import clock
from .database import Database


def begin(db: Database, login_id: str, days: float) -> None:
    with db.write():
        db.run("DELETE FROM logins WHERE expires_at <= :now", now=clock.now())
        db.add("logins", id=login_id, expires_at=clock.from_now(days=days))


def is_open(db: Database, login_id: str | None) -> bool:
    return bool(db.value("SELECT 1 FROM logins WHERE id = :id AND expires_at > :now", id=login_id, now=clock.now()))


def end(db: Database, login_id: str | None) -> None:
    db.run("DELETE FROM logins WHERE id = :id", id=login_id)
