from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Told the stage of some long work, how much of it is done, and its total."""


def silent(stage: str, done: int, total: int) -> None:
    """The progress callback for callers that don't watch."""
