"""Hands out the best remaining segment of a ranking, scoring as few again as exactness allows."""

from collections import deque

import numpy as np
from numpy.typing import NDArray

from .ranking import GreedyRanking, Ranking

_GROWTH = 8


class Queue:
    def __init__(self, ranking: Ranking, members: NDArray[np.intp]) -> None:
        """`members` are positions in the ranking, in ascending order."""
        self._ranking = ranking
        self._members = members
        self._sign = -1.0 if ranking.lowest_first else 1.0
        self._scores = ranking.scores
        self._bounds = self._sign * self._scores[members]
        self._stale = np.full(len(members), isinstance(ranking, GreedyRanking))
        self._left = len(members)
        self._ready: deque[int] = deque()
        self._lookahead = 1

    def __len__(self) -> int:
        return self._left

    def pop(self) -> tuple[int, float]:
        """Remove the best segment, and return its position and score."""
        if not self._ready:
            # Looking further ahead each time keeps a long run of pops from costing a pass over the pool each.
            self._ready.extend(self._best(min(self._lookahead, self._left)).tolist())
            self._lookahead *= _GROWTH
        slot = self._ready.popleft()
        score = self._sign * float(self._bounds[slot])
        self._bounds[slot] = -np.inf
        self._left -= 1
        return int(self._members[slot]), score

    def expire(self) -> None:
        """Note that a greedy pick, from this queue or another, may have changed the scores."""
        np.greater(self._bounds, -np.inf, out=self._stale)
        if self._ranking.scores is not self._scores:
            self._scores = self._ranking.scores
            self._bounds[self._stale] = self._scores[self._members[self._stale]]
        self._ready.clear()
        self._lookahead = 1

    def _best(self, count: int) -> NDArray[np.intp]:
        leaders = _highest(self._bounds, count)
        contenders, width, floor = None, count, -np.inf
        while self._stale[leaders].any():
            batch = leaders if contenders is None else contenders[_highest(self._bounds[contenders], width)]
            self._rescore(batch[self._stale[batch]], floor)
            floor = max(floor, float(np.partition(self._bounds[batch], -count)[-count]))
            if contenders is None:
                contenders = np.flatnonzero(self._bounds >= floor)
            else:
                contenders = contenders[self._bounds[contenders] >= floor]
            leaders = contenders[_highest(self._bounds[contenders], count)]
            width *= _GROWTH
        return leaders[np.argsort(-self._bounds[leaders], kind="stable")]

    def _rescore(self, slots: NDArray[np.intp], floor: float) -> None:
        assert isinstance(self._ranking, GreedyRanking)
        self._bounds[slots] = self._ranking.rescore(self._members[slots], floor)
        self._stale[slots] = self._bounds[slots] < floor


def _highest(values: NDArray[np.float64], count: int) -> NDArray[np.intp]:
    """The positions of the `count` highest values, ascending. Ties go to the earlier position."""
    if count >= len(values):
        return np.arange(len(values))
    if count == 1:
        return np.array([values.argmax()])
    cut = np.partition(values, -count)[-count]
    chosen = values > cut
    chosen[np.flatnonzero(values == cut)[: count - np.count_nonzero(chosen)]] = True
    return np.flatnonzero(chosen)
