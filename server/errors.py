"""Mistakes that a user can put right. Each message names the cause and the fix."""

import errno
import sqlite3

from ..integration.formats.errors import FormatError
from ..integration.hosted.errors import HostedError
from ..integration.studio.errors import StudioError
from ..selection.errors import SelectionError
from ..training.errors import ModelError

RUNBOOK = '"A damaged database" in docs/operations.md'
READ_ONLY = "The workspace is read-only, so nothing in it can change. Make it writable, or work on a copy of it."

MOST_NAMED = 10

_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class RiffleError(Exception):
    """The request itself is wrong."""


class WrongSettings(RiffleError):
    """`fields` says what is wrong with each setting, by its name."""

    def __init__(self, fields: dict[str, str]) -> None:
        super().__init__(" ".join(list(fields.values())[:MOST_NAMED]))
        self.fields = fields


class NotFound(RiffleError):
    """The thing named does not exist."""


class Conflict(RiffleError):
    """The request is sound, but not in the project's present state."""


class OutOfTokens(Conflict):
    """The next request to a hosted model could pass `budget_tokens`."""


class Forbidden(RiffleError):
    """The caller is known, and may not do this."""


class JobFailed(RiffleError):
    """A job's process crashed, or met a fault that is not the user's."""


class DamagedDatabase(sqlite3.DatabaseError):
    """Damage that a check has found. It is handled like damage that SQLite meets by itself."""


class ReadOnlyDatabase(sqlite3.OperationalError):
    """A change to the temporary copy through which a read-only workspace is read."""


USER_ERRORS = (RiffleError, FormatError, StudioError, HostedError, SelectionError, ModelError)


def explain(error: BaseException) -> str | None:
    """What to tell the user, or None for a fault of Riffle's own."""
    return str(error) if isinstance(error, USER_ERRORS) else storage_problem(error)


def is_damage(error: BaseException) -> bool:
    return isinstance(error, DamagedDatabase) or _sqlite_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def storage_problem(error: BaseException) -> str | None:
    """What to say of an error that a damaged database, or a full, failing or read-only disk explains."""
    code, number = _sqlite_code(error), error.errno if isinstance(error, OSError) else None
    if is_damage(error):
        return (
            f"The workspace's database is damaged ({error}). Stop the server, and keep a copy of the folder. "
            f"Then restore a backup, or save what is left with `riffle rescue`: see {RUNBOOK}."
        )
    if isinstance(error, ReadOnlyDatabase) or code == sqlite3.SQLITE_READONLY or number == errno.EROFS:
        return READ_ONLY
    if code in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN) or number in _NO_ROOM:
        return f"The workspace cannot be written ({error}). Free some disk space."
    return None


def _sqlite_code(error: BaseException) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
