import numpy as np
import pytest

from riffle.selection.queue import Queue
from riffle.selection.ranking import GreedyRanking, Ranking


class Falling(GreedyRanking):
    """Scores with many ties, which fall at random. Below the floor it gives the loosest bound allowed."""

    def __init__(self, rng):
        self.rng, self.true = rng, rng.integers(20, size=150).astype(float)
        super().__init__(self.true + rng.integers(5, size=150))

    def rescore(self, positions, floor):
        true = self.true[positions]
        self.scores[positions] = np.minimum(self.scores[positions], np.maximum(true, floor - 0.5))
        return self.scores[positions]

    def take(self, position):
        self.true -= self.rng.integers(3, size=150)


@pytest.mark.parametrize("seed", range(20))
def test_lazy_pops_are_those_of_scoring_everything_again(seed):
    rng = np.random.default_rng(seed)
    ranking = Falling(rng)
    left = [list(range(0, 150, 2)), list(range(1, 150, 2))]
    queues = [Queue(ranking, np.array(members)) for members in left]
    for side in rng.permutation([0, 1] * 75):
        best = max(left[side], key=lambda position: (ranking.true[position], -position))
        assert queues[side].pop() == (best, ranking.true[best])
        left[side].remove(best)
        if rng.random() < seed / 20:
            ranking.take(best)
            for queue in queues:
                queue.expire()
    assert not any(queues)


def test_a_fixed_ranking_comes_out_as_a_stable_sort():
    values = np.random.default_rng(0).integers(10, size=1000)
    queue = Queue(Ranking(values, lowest_first=True), np.arange(1000))
    assert [queue.pop()[0] for _ in values] == np.argsort(values, kind="stable").tolist()
