"""Puts a command's output in place, and never destroys a file that Riffle did not write."""

import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from ...integration.formats.errors import naming
from ..errors import Conflict
from ..store import written_files
from ..store.copies import sha256_of
from ..store.database import Database


@contextmanager
def keeping_old(db: Database, out: Path) -> Iterator[tuple[Path, dict[Path, Path]]]:
    """Yields a path to write to, and a dict that afterwards has what `put_in_place` returned."""
    kept: dict[Path, Path] = {}
    with naming(out), TemporaryDirectory(prefix=".riffle-", dir=out.resolve().parent) as scratch:
        yield Path(scratch, out.name), kept
        kept |= put_in_place(db, {out: Path(scratch, out.name)})


def put_in_place(
    db: Database, written: Mapping[Path, Path], edited: Collection[tuple[Path, str]] = ()
) -> dict[Path, Path]:
    """Move each finished file, given by its destination, there. Returns where the files in the way were kept.

    `edited` has the destination and the checksum of each file that the new one is an edit of, and that the workspace
    has a copy of. Such a file is not kept, as a stray file among an app's resources can break its build.
    """
    for out in written:
        if blocking := next((each for each in out.parents if each.is_file()), out if out.is_dir() else None):
            raise Conflict(f"{out} cannot be written, as {blocking} is in the way. Choose another name, or move it.")
    kept, checksums = {}, {out: sha256_of(file) for out, file in written.items()}
    for out, file in written.items():
        with naming(out):
            out.parent.mkdir(parents=True, exist_ok=True)
            place, old = out.resolve(), sha256_of(out) if out.exists() else None
            if old == checksums[out]:
                # Riffle cannot claim a file that it found there.
                checksums[out] = written_files.checksum(db, out) or ""
                continue
            if old:
                file.chmod(place.stat().st_mode)
            if old and old != written_files.checksum(db, out) and (out, old) not in edited:
                kept[out] = _free_name(out)
                shutil.copy2(place, kept[out])
            shutil.move(file, place)
    written_files.record(db, checksums)  # If the workspace is read-only, the next run only keeps one file more.
    return kept


def _free_name(out: Path) -> Path:
    names = (out.with_name(f"{out.name}{f'.{number}' if number > 1 else ''}.bak") for number in count(1))
    return next(name for name in names if not name.exists())
