"""Checksums of a checkpoint's files, so that a model is never used with a score that is not its own."""

import hashlib
import os
from functools import lru_cache
from pathlib import Path

CHECKSUM_FILE = "SHA256SUMS"


def write(folder: Path) -> None:
    """Also flush it to the disk, as the database is about to name it."""
    (folder / CHECKSUM_FILE).write_text("".join(_line(path) for path in _contents(folder)), encoding="utf-8")
    for path in (*folder.iterdir(), folder, folder.parent):
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def is_intact(folder: Path) -> bool:
    """The files are read once in a process, and again when one of them has been touched."""
    try:
        stats = ((path.name, path.stat()) for path in sorted(folder.iterdir()))
        return _matches(folder, tuple((name, stat.st_size, stat.st_ctime_ns) for name, stat in stats))
    except FileNotFoundError:
        return False


@lru_cache(maxsize=256)
def _matches(folder: Path, state: object) -> bool:
    recorded = (folder / CHECKSUM_FILE).read_text("utf-8", errors="replace").splitlines(keepends=True)
    # Files that were added beside them, such as a file manager's, do no harm.
    return bool(recorded) and set(recorded) <= {_line(path) for path in _contents(folder)}


def _contents(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.is_file() and path.name != CHECKSUM_FILE)


def _line(path: Path) -> str:
    with path.open("rb") as file:
        return f"{hashlib.file_digest(file, 'sha256').hexdigest()}  {path.name}\n"
