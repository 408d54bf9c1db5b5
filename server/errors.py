"""Mistakes that a user can put right. Each message names the cause and the fix."""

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


class JobFailed(RiffleError):
    """A job's process crashed, or met a fault that is not the user's."""


USER_ERRORS = (RiffleError, FormatError, StudioError, SelectionError, ModelError)
