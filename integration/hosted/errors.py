"""What can go wrong with a hosted model. No message holds the key, or more of the address than its host."""


class HostedError(Exception):
    """Something that the user must fix, such as a wrong key or model name."""

    may_be_billed = False
    """Whether the server may have done the work all the same."""


class HostedUnavailable(HostedError):
    """The server is down, slow or limiting the rate: wait, then repeat the same request."""

    retry_after: float = 0
    """The seconds that the server asked to be left alone for."""
