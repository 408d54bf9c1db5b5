"""The hashes of tokens, and what each token may do."""

import json
from dataclasses import dataclass
from typing import Any, Literal

from .. import clock
from .database import Database

Scope = Literal["read", "admin", "translate"]

_TOKENS = """SELECT id, label, scope, project_ids, created_at, expires_at, (
    SELECT group_concat(name, ', ') FROM projects WHERE id IN (SELECT value FROM json_each(project_ids))
) AS project_names FROM tokens"""


@dataclass(frozen=True)
class Token:
    id: int
    label: str
    scope: Scope
    project_ids: frozenset[int] | None
    """None is every project, present and future."""
    project_names: str | None
    created_at: str
    expires_at: str | None


def _token(project_ids: str | None, **columns: Any) -> Token:
    return Token(**columns, project_ids=None if project_ids is None else frozenset(json.loads(project_ids)))


def add(db: Database, label: str, hash: str, scope: Scope, project_ids: list[int], expires_at: str | None) -> None:
    limits = {"project_ids": project_ids or None, "expires_at": expires_at}
    db.add("tokens", label=label, hash=hash, scope=scope, created_at=clock.now(), **limits)


def every(db: Database) -> list[Token]:
    return db.all(_token, f"{_TOKENS} ORDER BY id")


def id_of(db: Database, hash: str) -> int | None:
    return db.value("SELECT id FROM tokens WHERE hash = :hash", hash=hash)


def unexpired(db: Database, token_id: int | None) -> Token | None:
    sql = f"{_TOKENS} WHERE id = :id AND (expires_at IS NULL OR expires_at > :now)"
    return db.first(_token, sql, id=token_id, now=clock.now())


def delete(db: Database, label: str) -> bool:
    return bool(db.run("DELETE FROM tokens WHERE label = :label", label=label))
