"""Signals on disk, so that a restart or a second strategy does not decode again."""

import json
import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

_log = logging.getLogger(__name__)
_DAMAGE = (OSError, ValueError, KeyError, EOFError, BadZipFile)
_ROW_BITS = 24
KEY_BYTES = 16


class DamagedPartError(Exception):
    """A part could not be read. Its rows count as missing from now on."""


class ColumnCache:
    """Rows of named columns under keys. Each `add` is one file that appears whole, so writers need no lock."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._parts: list[Path] = []
        self._places: dict[bytes, int] = {}
        for path in sorted(folder.glob("*.npz")):
            try:
                keys = _column(path, "keys")
            except _DAMAGE as error:
                _discard(path, error)
            else:
                self._index(path, [key.tobytes() for key in keys])

    def __contains__(self, key: bytes) -> bool:
        return key in self._places

    def add(self, keys: Sequence[bytes], **columns: NDArray[Any] | list[str]) -> None:
        arrays: dict[str, Any] = {"keys": np.frombuffer(b"".join(keys), np.uint8).reshape(-1, KEY_BYTES)}
        for name, values in columns.items():
            # An array of strings would pad each one to the longest.
            arrays[name] = np.array(json.dumps(values).encode()) if isinstance(values, list) else values
        self._folder.mkdir(parents=True, exist_ok=True)
        partial = self._folder / f"{uuid4().hex}.partial"
        try:
            with partial.open("wb") as file:
                np.savez(file, **arrays)
            self._index(partial.replace(partial.with_suffix(".npz")), keys)
        finally:
            partial.unlink(missing_ok=True)

    def read(self, keys: Sequence[bytes], name: str) -> Iterator[tuple[list[int], NDArray[Any]]]:
        """One part at a time: positions in `keys`, and that column's rows for them."""
        places = np.fromiter((self._places[key] for key in keys), np.int64, len(keys))
        positions: defaultdict[int, list[int]] = defaultdict(list)
        for position, part in enumerate((places >> _ROW_BITS).tolist()):
            positions[part].append(position)
        for part, found in positions.items():
            try:
                values = _column(self._parts[part], name)
            except _DAMAGE as error:
                _discard(self._parts[part], error)
                self._places = {key: place for key, place in self._places.items() if place >> _ROW_BITS != part}
                raise DamagedPartError(self._parts[part]) from error
            yield found, values[places[found] - (part << _ROW_BITS)]

    def _index(self, path: Path, keys: Sequence[bytes]) -> None:
        first = len(self._parts) << _ROW_BITS
        self._places.update(zip(keys, range(first, first + len(keys)), strict=True))
        self._parts.append(path)


def _column(path: Path, name: str) -> NDArray[Any]:
    with path.open("rb") as file, np.load(file) as part:
        values = part[name]
    return np.array(json.loads(values.item()), dtype=object) if values.dtype.kind == "S" else values


def _discard(path: Path, error: Exception) -> None:
    _log.warning("The cached signals in %s are unreadable (%s), and will be computed again.", path, error)
    path.unlink(missing_ok=True)
