"""The one error that reading or writing a file raises."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class FormatError(Exception):
    """A file that cannot be used as it is. The message names the file, the place, the cause and the fix."""

    def __init__(self, cause: str, row: int = 0, place: str = "line") -> None:
        super().__init__(cause, row, place)
        self.cause = cause
        self.row = row
        self.place = place
        self.file = ""
        self.is_in_target = False
        """Whether it is in the second file, which holds the translations."""

    def __str__(self) -> str:
        where = ", ".join(filter(None, [self.file, f"{self.place} {self.row}" if self.row else ""]))
        return f"{where}: {self.cause}" if where else self.cause


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Put the file's name, but never its folder, on every failure inside the block."""
    try:
        yield
    except FormatError as error:
        error.file = error.file or path.name
        raise
    except OSError as error:
        reason = os.strerror(error.errno) if error.errno else str(error)
        failure = FormatError(f"{reason}. Check the path, its permissions and the free space.")
        failure.file = path.name
        raise failure from error
