"""The keys of translations on disk, so that a checkpoint reads each translation once."""

import logging
import os
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

MOST_BYTES = 1 << 30
_FOLDERS = 256
_log = logging.getLogger(__name__)


class Entries(NamedTuple):
    """One row for each token of a translation."""

    tokens: NDArray[np.int32]
    keys: NDArray[np.float16]
    """The decoder's state just before the token, scaled to a length of 1."""


class KeyCache:
    """A file for each digest, which appears whole, so writers need no lock. Past `MOST_BYTES` the oldest go."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def get(self, digest: str) -> Entries | None:
        """None if it is missing or damaged."""
        try:
            data = self._folder.joinpath(digest[:2], digest).read_bytes()
        except OSError:
            return None
        if len(data) < 12 or crc32(memoryview(data)[4:]) != int.from_bytes(data[:4]):
            return None
        count, width = np.frombuffer(data, np.int32, 2, 4).tolist()
        keys = np.frombuffer(data, np.float16, count * width, 12 + 4 * count)
        return Entries(np.frombuffer(data, np.int32, count, 12), keys.reshape(count, width))

    def add(self, entries: Mapping[str, Entries]) -> None:
        try:
            for digest, (tokens, keys) in entries.items():
                body = np.array(keys.shape, np.int32).tobytes() + tokens.tobytes() + keys.tobytes()
                partial = self._folder / digest[:2] / f"{uuid4().hex}.partial"
                partial.parent.mkdir(parents=True, exist_ok=True)
                partial.write_bytes(crc32(body).to_bytes(4) + body)
                partial.replace(partial.with_name(digest))
            for name in {digest[:2] for digest in entries}:
                _trim(self._folder / name)
        except OSError as error:
            _log.warning("The memory's keys could not be kept in %s (%s), which only costs time.", self._folder, error)


def _trim(folder: Path) -> None:
    # Another process may be trimming it too.
    with suppress(FileNotFoundError), os.scandir(folder) as listing:
        room = MOST_BYTES // _FOLDERS
        for file in sorted(listing, key=lambda file: -file.stat().st_mtime_ns):
            room -= file.stat().st_size
            if room < 0:
                Path(file).unlink()
