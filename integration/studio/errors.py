"""What can go wrong with Label Studio. No message holds a token."""


class StudioError(Exception):
    """Something the user must fix, such as a wrong URL or token."""

    retry_after: float = 0
    """The seconds that Label Studio asked to be left alone for."""


class StudioUnavailable(StudioError):
    """Label Studio is down, slow or overloaded: wait, then repeat the same call."""


class ProjectMissing(StudioError):
    """The Label Studio project has been deleted."""
