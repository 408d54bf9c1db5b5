"""The workspace's copies of imported files, from which deliveries are rebuilt."""

import hashlib
from pathlib import Path

from ...integration.formats import ReadOptions
from ..text import fingerprint
from .imports import Import, Role

TARGET_FOLDER = "target"
"""Beside a text file's copy, it holds the file with that one's translations."""


def fingerprint_of(role: Role, options: ReadOptions, path: Path, target_path: Path | None = None) -> str:
    """Of a file's bytes and of how they are read."""
    return fingerprint(role, options.model_dump(), sha256_of(path), target_path and sha256_of(target_path))


def is_intact(copies_folder: Path, file: Import) -> bool:
    copy = copies_folder / file.file
    targets = [] if file.folder else list((copy.parent / TARGET_FOLDER).glob("*"))
    paths = [copy, copies_folder / file.target_file] if file.target_file else [copy, *targets[:1]]
    return all(map(Path.is_file, paths)) and fingerprint_of(file.role, file.options, *paths) == file.fingerprint


def target_of(copies_folder: Path, file: Import) -> Path | None:
    return copies_folder / file.target_file if file.target_file else None


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
