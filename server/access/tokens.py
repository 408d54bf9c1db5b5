"""Tokens, and what each grants. They are long and random, so a plain hash is enough to store."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from .. import clock
from ..errors import Conflict, Forbidden, NotFound, RiffleError
from ..settings import resolve
from ..store import projects
from ..store.database import Database, Row
from ..store.projects import Project

Scope = Literal["read", "admin"]

MOST_DAYS = 36_500


@dataclass(frozen=True)
class Grant:
    holder: str
    """Who the audit log names."""
    scope: Scope = "admin"
    project_ids: frozenset[int] | None = None
    """None is every project, present and future."""
    token_id: int | None = None

    @property
    def is_admin(self) -> bool:
        return self.scope == "admin"

    @property
    def is_owner(self) -> bool:
        return self.is_admin and self.project_ids is None

    def projects(self, db: Database) -> list[Project]:
        return [each for each in projects.every(db) if self.project_ids is None or each.id in self.project_ids]

    def project(self, db: Database, name: str) -> Project:
        """One outside the grant does not seem to exist."""
        return self._shown(projects.named(db, name, among=self.project_ids))

    def _shown(self, project: Project) -> Project:
        """A notify_url can be a chat service's password."""
        if self.is_admin or not project.settings.notify_url:
            return project
        overrides = project.overrides | {"notify_url": "https://hidden.invalid"}
        return replace(project, overrides=overrides, settings=resolve(overrides))

    def need_admin(self) -> None:
        if not self.is_admin:
            raise Forbidden("This token can only read. Ask for an admin token.")

    def need_owner(self) -> None:
        if not self.is_owner:
            raise Forbidden("This needs an admin token that is not limited to some projects.")


def create(
    db: Database, label: str, scope: Scope = "admin", only: Sequence[Project] = (), days: float | None = None
) -> str:
    if not 0 < len(label.strip()) <= 100 or not label.isprintable():
        raise RiffleError("A token's label must be 1 to 100 printable characters. Name who or what will use it.")
    if days is not None and not 0 < days <= MOST_DAYS:
        raise RiffleError(f"A token must last more than 0 days, and at most {MOST_DAYS:,}.")
    token = f"riffle_{secrets.token_urlsafe(32)}"
    with db.write():
        if db.value("SELECT 1 FROM tokens WHERE label = :label", label=label):
            raise Conflict(f"There is already a token called {label!r}. Choose another label, or revoke that one.")
        limits = {"project_ids": [each.id for each in only] or None, "expires_at": days and clock.from_now(days=days)}
        db.add("tokens", label=label, hash=_hash(token), scope=scope, created_at=clock.now(), **limits)
    return token


def identify(db: Database, token: str) -> Grant | None:
    return by_id(db, db.value("SELECT id FROM tokens WHERE hash = :hash", hash=_hash(token)))


def by_id(db: Database, token_id: int | None) -> Grant | None:
    """None once it has expired, or been revoked."""
    alive = "SELECT * FROM tokens WHERE id = :id AND (expires_at IS NULL OR expires_at > :now)"
    if (row := db.row(alive, id=token_id, now=clock.now())) is None:
        return None
    only = None if row["project_ids"] is None else frozenset(json.loads(row["project_ids"]))
    return Grant(f"token {row['label']}", row["scope"], only, row["id"])


def every(db: Database) -> list[Row]:
    return db.rows(
        """SELECT label, scope, created_at, expires_at, (
            SELECT group_concat(name, ', ') FROM projects WHERE id IN (SELECT value FROM json_each(project_ids))
        ) AS projects FROM tokens ORDER BY id"""
    )


def revoke(db: Database, label: str) -> None:
    if not db.run("DELETE FROM tokens WHERE label = :label", label=label):
        raise NotFound(f"There is no token called {label!r}. `riffle token list` shows them.")


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
