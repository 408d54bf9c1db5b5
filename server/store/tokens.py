"""Admin tokens. They are long and random, so a plain hash is enough to store."""

import hashlib
import secrets

from .. import clock
from ..errors import Conflict, NotFound, RiffleError
from .database import Database, Row


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def create(db: Database, label: str) -> str:
    if not 0 < len(label.strip()) <= 100 or not label.isprintable():
        raise RiffleError("A token's label must be 1 to 100 printable characters. Name who or what will use it.")
    token = f"riffle_{secrets.token_urlsafe(32)}"
    with db.write():
        if db.value("SELECT 1 FROM tokens WHERE label = :label", label=label):
            raise Conflict(f"There is already a token called {label!r}. Choose another label, or revoke that one.")
        db.add("tokens", label=label, hash=_hash(token), created_at=clock.now())
    return token


def identify(db: Database, token: str) -> int | None:
    """The id of the token, if it is one."""
    return db.value("SELECT id FROM tokens WHERE hash = :hash", hash=_hash(token))


def every(db: Database) -> list[Row]:
    return db.rows("SELECT id, label, created_at FROM tokens ORDER BY id")


def revoke(db: Database, label: str) -> None:
    if not db.run("DELETE FROM tokens WHERE label = :label", label=label):
        raise NotFound(f"There is no token called {label!r}. `riffle token list` shows them.")
