import numpy as np
from numpy.typing import ArrayLike, NDArray


class Ranking:
    """A score for each segment of a pool. The highest goes first, and ties go to the earlier position."""

    def __init__(self, scores: ArrayLike, *, lowest_first: bool = False, reported: bool = True) -> None:
        self.scores = np.asarray(scores, dtype=np.float64)
        self.lowest_first = lowest_first
        self.reported = reported
        """False if the scores only fix an order, and would explain nothing."""


class GreedyRanking(Ranking):
    """A ranking whose scores fall as picks are made, so that `scores` need only be upper bounds.

    A segment is scored again only when its last score could still win (lazy greedy).
    """

    def __init__(self, scores: ArrayLike) -> None:
        super().__init__(scores)

    def rescore(self, positions: NDArray[np.intp], floor: float) -> NDArray[np.float64]:
        """The true scores, given the picks so far. None may be higher than it was before.

        A segment below `floor` cannot be the next pick, so for it any upper bound below `floor` will do.
        """
        raise NotImplementedError

    def take(self, position: int) -> None:
        """Note a pick. If it makes any score rise, assign a new array to `scores`."""
        raise NotImplementedError
