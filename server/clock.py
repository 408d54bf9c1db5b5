"""Times as they are stored: UTC, in a form that sorts as text."""

from datetime import UTC, datetime, timedelta


def now() -> str:
    return from_now()


def from_now(**span: float) -> str:
    return (datetime.now(UTC) + timedelta(**span)).isoformat(timespec="milliseconds")
