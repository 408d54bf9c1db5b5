from collections.abc import Sequence
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

Statistic = Literal["mean_p1", "mean_margin", "mean_entropy", "total_entropy"]


class Signals(Protocol):
    """What a strategy may ask of the model. Every answer has one row for each text, in the order given.

    Answers are remembered: a pool that is scored in timed chunks is then asked about again as a whole.
    """

    def drafts(self, texts: Sequence[str]) -> list[str]:
        """The greedy translations."""
        ...

    def statistic(self, name: Statistic, texts: Sequence[str]) -> NDArray[np.floating]:
        """A summary of the next-token distributions along the greedy decode, end token included."""
        ...

    def token_probabilities(self, texts: Sequence[str]) -> list[NDArray[np.floating]]:
        """For each text, the probability of each token of its greedy translation, end token included."""
        ...

    def dropout_drafts(self, texts: Sequence[str], passes: int, seed: int) -> list[list[str]]:
        """For each text, `passes` translations made with dropout on."""
        ...

    def dropout_entropy(self, texts: Sequence[str], passes: int, seed: int) -> NDArray[np.floating]:
        """For each text, the mean token entropy of each of `passes` decodes with dropout on: texts x passes."""
        ...

    def embeddings(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """The masked mean of the encoder's last layer. It may be a memmap, so read it in chunks."""
        ...
