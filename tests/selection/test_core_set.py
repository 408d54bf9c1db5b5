import numpy as np
import pytest

from riffle.selection import SelectionError
from riffle.selection.strategies import core_set
from tests.selection.made_up import MadeUpModel, formula, indices, scores, sentences


def k_centre(pool, labeled, count):
    """The picks and their distances, with every distance worked out afresh in float64."""
    pool, centres, picks, distances = pool.astype(float), list(labeled.astype(float)), [], []
    if not centres:
        to_mean = ((pool - pool.mean(axis=0)) ** 2).sum(axis=1)
        picks, distances, centres = [int(to_mean.argmin())], [-to_mean.min()], [pool[to_mean.argmin()]]
    while len(picks) < count:
        nearest = np.min([((pool - centre) ** 2).sum(axis=1) for centre in centres], axis=0)
        nearest[picks] = -1
        picks.append(int(nearest.argmax()))
        distances.append(nearest.max())
        centres.append(pool[picks[-1]])
    return picks, distances


def pick(pool, labeled, count, **settings):
    names = sentences(len(pool) + len(labeled))
    model = MadeUpModel(dict(zip(names, [*pool, *labeled], strict=True)))
    return formula("core-set", names[: len(pool)], labeled=names[len(pool) :], count=count, model=model, **settings)


def clustered(count, seed):
    rng = np.random.default_rng(seed)
    return (5 + 3 * rng.normal(size=(30, 16))[rng.integers(30, size=count)] + rng.normal(size=(count, 16))).astype("f4")


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("labeled", [0, 1, 40, 500])
def test_picks_are_those_of_plain_greedy_k_centre(labeled, seed, monkeypatch):
    monkeypatch.setattr(core_set, "_ROWS", [2048, 50, 7][seed])
    vectors = clustered(300 + labeled, seed)
    picks, distances = k_centre(vectors[:300], vectors[300:], 40)
    selection = pick(vectors[:300], vectors[300:], 40)
    assert indices(selection) == picks
    assert scores(selection) == pytest.approx(distances, rel=1e-4)


@pytest.mark.parametrize("seed", range(5))
def test_ties_and_repeated_points_go_to_the_earlier_position(seed):
    vectors = np.random.default_rng(seed).integers(3, size=(83, 3)).astype("f4")
    assert indices(pick(vectors[:80], vectors[80:], 80)) == k_centre(vectors[:80], vectors[80:], 80)[0]


def test_the_approximate_index_is_used_and_costs_little_radius():
    vectors = np.random.default_rng(0).normal(size=(2400, 16)).astype("f4")
    pool, labeled = vectors[:400], vectors[400:]
    to_labeled = np.array([((labeled - row) ** 2).sum(axis=1).min() for row in pool])

    def radius(picks):
        return np.minimum(to_labeled, ((pool[:, None] - pool[picks]) ** 2).sum(axis=2).min(axis=1)).max() ** 0.5

    exact, near = (indices(pick(pool, labeled, 40, core_set_index=index)) for index in ("exact", "approximate"))
    assert near != exact
    assert radius(near) < 1.1 * radius(exact) < 1.1 * to_labeled.max() ** 0.5
    assert len(set(near) & set(exact)) >= 20


def test_a_small_labeled_set_is_searched_exactly_even_if_approximate_is_asked_for():
    vectors = clustered(200, 0)
    near = pick(vectors[:100], vectors[100:], 20, core_set_index="approximate")
    assert indices(near) == k_centre(vectors[:100], vectors[100:], 20)[0]


@pytest.mark.parametrize("broken", [3, 99])
def test_a_broken_embedding_is_reported(broken):
    vectors = clustered(100, 0)
    vectors[broken] = np.nan
    with pytest.raises(SelectionError, match="finite"):
        pick(vectors[:20], vectors[20:], 5)
