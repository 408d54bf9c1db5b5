"""A copy of a model's weights that lies on the disk."""

import os
import threading
import weakref
from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager
from io import BufferedRandom
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import torch
from torch import Tensor

from ..errors import ModelError


class StoredWeights(MutableMapping[str, Tensor]):
    """Reading a weight gives a new tensor. The file has no name, so even a killed process leaves nothing behind."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._lock = folder, threading.Lock()  # Shuffles on several devices read from threads.
        self._places: dict[str, tuple[int, torch.Size, torch.dtype]] = {}
        with self._using_disk():
            folder.mkdir(parents=True, exist_ok=True)
            self._file: BufferedRandom = TemporaryFile(dir=folder)  # noqa: SIM115
        weakref.finalize(self, self._file.raw.close)

    def __setitem__(self, name: str, weight: Tensor) -> None:
        """A weight that is already there is overwritten, and must keep its shape."""
        with self._using_disk():
            end = self._file.seek(0, os.SEEK_END)
            self._file.seek(self._places.setdefault(name, (end, weight.shape, weight.dtype))[0])
            self._file.write(_bytes_of(weight.contiguous()))
            self._file.flush()

    def __getitem__(self, name: str) -> Tensor:
        start, shape, dtype = self._places[name]
        weight = torch.empty(shape, dtype=dtype)
        with self._using_disk():
            self._file.seek(start)
            self._file.readinto(_bytes_of(weight))
        return weight

    def __delitem__(self, name: str) -> None:
        del self._places[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._places)

    def __len__(self) -> int:
        return len(self._places)

    @contextmanager
    def _using_disk(self) -> Iterator[None]:
        try:
            with self._lock:
                yield
        except OSError as error:
            raise ModelError(
                f"Could not keep a copy of the model in {self._folder} ({error}). While it trains, a round needs room "
                "there for five times the model's size. Make room, or lower keep_checkpoints."
            ) from error


def _bytes_of(weight: Tensor) -> Any:
    return weight.view(-1).view(torch.uint8).numpy()
