"""Tokens, and what each grants. They are long and random, so a plain hash is enough to store."""

import hashlib
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from .. import clock
from ..errors import Conflict, Forbidden, NotFound, RiffleError
from ..settings import resolve
from ..store import projects, tokens
from ..store.database import Database
from ..store.projects import Project
from ..store.tokens import Scope

MOST_DAYS = 36_500
MANAGING: Collection[Scope] = ("admin", "read")
"""The scopes that the API, the dashboard and /metrics know."""
TRANSLATING: Collection[Scope] = ("admin", "translate")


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
        if any(each.label == label for each in tokens.every(db)):
            raise Conflict(f"There is already a token called {label!r}. Choose another label, or revoke that one.")
        expires_at = clock.from_now(days=days) if days else None
        tokens.add(db, label, _hash(token), scope, [each.id for each in only], expires_at)
    return token


def identify(db: Database, token: str, scopes: Collection[Scope] = MANAGING) -> Grant | None:
    """A token of another scope counts as none."""
    grant = by_id(db, tokens.id_of(db, _hash(token)))
    return grant if grant and grant.scope in scopes else None


def by_id(db: Database, token_id: int | None) -> Grant | None:
    """None once it has expired, or been revoked."""
    token = tokens.unexpired(db, token_id)
    return Grant(f"token {token.label}", token.scope, token.project_ids, token.id) if token else None


def offered_projects(db: Database) -> list[Project]:
    """Those that an unexpired token of the scope `translate` reaches."""
    grants = (by_id(db, token.id) for token in tokens.every(db) if token.scope == "translate")
    offered = {project.id: project for grant in grants if grant for project in grant.projects(db)}
    return [offered[project_id] for project_id in sorted(offered)]


def revoke(db: Database, label: str) -> None:
    if not tokens.delete(db, label):
        raise NotFound(f"There is no token called {label!r}. `riffle token list` shows them.")


def _hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
