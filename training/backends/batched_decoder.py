"""What the back ends' greedy decoders share: each pass goes on in smaller batches if the device's memory runs out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from ..decoding.pieces import Piece
from ..fitting.examples import Example
from .batching import backing_off


class BatchedDecoder(ABC):
    """A subclass gives the results for `indices`, in batches of at most `budget` tokens."""

    _budget: int

    def embed(self, pieces: Sequence[Piece]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        return backing_off(partial(self._embed, pieces), len(pieces), self._budget)

    def keys(self, examples: Sequence[Example]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        return backing_off(partial(self._keys, examples), len(examples), self._budget)

    def logits(self, examples: Sequence[Example]) -> Iterator[tuple[int, Tensor]]:
        return backing_off(partial(self._logits, examples), len(examples), self._budget)

    @abstractmethod
    def _embed(
        self, pieces: Sequence[Piece], indices: list[int], budget: int
    ) -> Iterator[tuple[int, NDArray[np.float32]]]: ...

    @abstractmethod
    def _keys(
        self, examples: Sequence[Example], indices: list[int], budget: int
    ) -> Iterator[tuple[int, NDArray[np.float32]]]: ...

    @abstractmethod
    def _logits(self, examples: Sequence[Example], indices: list[int], budget: int) -> Iterator[tuple[int, Tensor]]: ...
