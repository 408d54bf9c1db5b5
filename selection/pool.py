from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from .budget import Budget
from .settings import SelectionSettings
from .signals import Signals


@dataclass(frozen=True)
class Pool:
    """All that a strategy is given: the segments to rank, in pool order, and what is known around them."""

    texts: Sequence[str]
    words: NDArray[np.intp]
    """What each text costs."""
    labeled: Sequence[str]
    """The sources that are already translated."""
    aim: Sequence[str]
    """A sample of the text that the user really wants translated. Often empty."""
    signals: Signals
    settings: SelectionSettings
    seed: int
    labeled_targets: Sequence[str | None] = ()
    """The translation of each of `labeled`. None for one that is still out, or is held out to score models."""
    round: int = 1
    budget: Budget = Budget()  # noqa: RUF009 (it is frozen)
    """What this selection may spend."""

    def __len__(self) -> int:
        return len(self.texts)

    def subset(self, positions: NDArray[np.intp]) -> Self:
        return replace(self, texts=[self.texts[i] for i in positions.tolist()], words=self.words[positions])

    def rng(self, purpose: str) -> np.random.Generator:
        """A seeded generator that is independent of those for other purposes."""
        return np.random.default_rng([self.seed % 2**64, *purpose.encode()])
