"""The address at which this request's caller may be shown personal links."""

from flask import g, request

from .views import services


def address() -> str | None:
    """None for a token that can only read, as whoever has a link can hand in work."""
    return (services().environment.riffle_public_url or request.host_url) if g.grant.is_admin else None
