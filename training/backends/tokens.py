"""Greedy decoding at the level of tokens, which each back end does in its own way."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from ..decoding.certainty import Certainty
from ..decoding.pieces import Piece
from ..fitting.examples import Example

STATISTICS = 5
_LEAST_PROBABILITY = 1e-30


@dataclass(frozen=True)
class Generated:
    tokens: list[int]
    """What followed the decoder's prefix, with the end token."""
    steps: NDArray[np.float32]
    """For each token: the model's p1, p1 - p2 and entropy, then the token's probability and its neighbours' support."""

    @property
    def sums(self) -> NDArray[np.float64]:
        """The sums of p1, p1 - p2 and entropy."""
        return self.steps[:, :3].sum(0, dtype=np.float64)

    @property
    def certainty(self) -> Certainty:
        _, margin, entropy, probability, support = self.steps.mean(0).tolist()
        logs = np.log(self.steps[:, 3].clip(_LEAST_PROBABILITY, 1))
        return Certainty(len(self.tokens), float(logs.mean()), float(logs.min()), margin, entropy, support, probability)


@dataclass(frozen=True)
class Decoded(Generated):
    embedding: NDArray[np.float32]


class GreedyDecoder(Protocol):
    def decode(self, pieces: Sequence[Piece], dropout: bool = False) -> Iterator[tuple[int, Decoded]]:
        """Yields each piece's index and result as it finishes. Dropout follows the pieces' seeds."""
        ...

    def embed(self, pieces: Sequence[Piece]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """The same embeddings as `decode` gives, from the encoder alone."""
        ...

    def keys(self, examples: Sequence[Example]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """For nearest-neighbour decoding: a key of length 1 for each position of an example's `decoder_input`."""
        ...

    def logits(self, examples: Sequence[Example]) -> Iterator[tuple[int, Tensor]]:
        """The model's scores for every token, at each position of an example's `decoder_input`."""
        ...
