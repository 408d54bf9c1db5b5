"""Mistakes that a user can put right. Each message names the cause and the fix."""

import errno
import sqlite3

from ..integration.formats.errors import FormatError
from ..integration.studio.errors import StudioError
from ..selection.errors import SelectionError
from ..training.errors import ModelError


class RiffleError(Exception):
    """The request itself is wrong."""


class NotFound(RiffleError):
    """The thing named does not exist."""


class Conflict(RiffleError):
    """The request is sound, but not in the project's present state."""


class Forbidden(RiffleError):
    """The caller is known, and may not do this."""


class JobFailed(RiffleError):
    """A job's process crashed, or met a fault that is not the user's."""


USER_ERRORS = (RiffleError, FormatError, StudioError, SelectionError, ModelError)


def explain(error: BaseException) -> str | None:
    """What to tell the user, or None for a fault of Riffle's own."""
    return str(error) if isinstance(error, USER_ERRORS) else storage_problem(error)


def storage_problem(error: BaseException) -> str | None:
    """What to say of an error that a full or failing disk explains."""
    is_database = isinstance(error, sqlite3.OperationalError) and getattr(error, "sqlite_errorcode", 0) & 0xFF in (
        *(sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN),
    )
    is_file = isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EROFS)
    return f"The workspace cannot be written ({error}). Free some disk space." if is_database or is_file else None
