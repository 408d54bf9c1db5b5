"""Greedy decoding at the level of tokens, which each sequence-to-sequence back end does in its own way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..decoding.pieces import Piece


@dataclass(frozen=True)
class Decoded:
    tokens: list[int]
    """What followed the decoder's prefix, with the end token."""
    sums: NDArray[np.float64]
    """The sums of p1, p1 - p2 and entropy over those tokens."""
    embedding: NDArray[np.float32]


class GreedyDecoder(Protocol):
    def decode(self, pieces: Sequence[Piece], dropout: bool = False) -> Iterator[tuple[int, Decoded]]:
        """Yields each piece's index and result as it finishes. Dropout follows the pieces' seeds."""
        ...

    def embed(self, pieces: Sequence[Piece]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """The same embeddings as `decode` gives, from the encoder alone."""
        ...
