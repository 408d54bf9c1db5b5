"""What Riffle asks of the code that runs a model. Importing this does not import torch."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NotRequired, Protocol, TypedDict

import numpy as np
from numpy.typing import NDArray

from ..codes.passage import Passage
from ..decoding.certainty import Written
from ..decoding.hints import Hints
from ..decoding.rated import RatedToken
from ..settings import TrainSettings

if TYPE_CHECKING:
    from ..fitting.examples import Example
    from ..fitting.run import Run


class Signals(TypedDict):
    """What selection can know about one text. The statistics are of the next-token distributions along its draft."""

    embedding: NDArray[np.float32]
    too_long: bool
    """Whether the text was past the model's limit, and so was read in pieces."""
    draft: NotRequired[str]
    token_p1: NotRequired[list[float]]
    mean_p1: NotRequired[float]
    mean_margin: NotRequired[float]
    mean_entropy: NotRequired[float]
    total_entropy: NotRequired[float]


class Backend(Protocol):
    """One model with one set of decoding settings.

    The methods that take texts yield each text's index with its result, in any order. They change neither the model
    nor torch's random state. They may keep a copy of the weights, so open another back end after the weights change.
    """

    name: str

    def translate(self, texts: Sequence[str], hints: Sequence[Hints] = ()) -> Iterator[tuple[int, Written]]:
        """Greedy or by beam search, as the settings say. A blank text gives "".

        `hints` is empty, or has one for each text.
        """
        ...

    def search(self, passages: Sequence[Passage]) -> Iterator[tuple[int, Written]]:
        """Translations that try to keep every stand-in. A passage that it cannot search for may be left out."""
        ...

    def read_examples(self, pairs: Sequence[tuple[str, str]]) -> None:
        """Prepare pairs that later hints may have as examples, so that translating then costs less."""
        ...

    def rate(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[int, list[RatedToken]]]:
        """The tokens of each (source, translation), by the model alone. A pair that is too long may be left out."""
        ...

    def complete(self, pairs: Sequence[tuple[str, str]], hints: Sequence[Hints] = ()) -> Iterator[tuple[int, str]]:
        """The greedy rest of each (source, start of its translation). A pair that is too long may be left out."""
        ...

    def signals(self, texts: Sequence[str], seeds: Sequence[int] | None = None) -> Iterator[tuple[int, Signals]]:
        """Every signal, from one greedy decode. With a seed for each text, dropout is on."""
        ...

    def embed(self, texts: Sequence[str]) -> Iterator[tuple[int, Signals]]:
        """Only the signals that need no decoding."""
        ...

    def fine_tune(self, batches: Sequence[Sequence["Example"]], settings: TrainSettings, seed: int) -> "Run":
        """Prepare a run over these batches, in this order. Its steps change the model in place."""
        ...

    def save(self, folder: Path) -> None:
        """Write a plain Hugging Face folder, whole or not at all."""
        ...
