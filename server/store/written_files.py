"""The checksums of the files outside the workspace that commands have written."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from .database import Database


def checksum(db: Database, path: Path) -> str | None:
    return db.value("SELECT sha256 FROM written_files WHERE path = :path", path=_key(path))


def record(db: Database, checksums: Mapping[Path, str]) -> None:
    with db.write(dispensable=True):
        sql = "INSERT OR REPLACE INTO written_files (path, sha256) VALUES (?, ?)"
        db.conn.executemany(sql, ((_key(path), checksum) for path, checksum in checksums.items()))


def record_translations(db: Database, files: Iterable[tuple[str, str]]) -> None:
    """Each is the checksum and the language of a delivered file that no longer holds its sources."""
    with db.write(dispensable=True):
        db.conn.executemany("INSERT OR IGNORE INTO translated_files (sha256, language) VALUES (?, ?)", files)


def translated_into(db: Database, sha256: str) -> list[str]:
    return db.column("SELECT language FROM translated_files WHERE sha256 = :sha256", sha256=sha256)


def _key(path: Path) -> str:
    return path.resolve().as_uri()  # which is ASCII, whatever bytes the path has
