"""The strategies that cover the pool, against plain greedy that values every possible next pick afresh."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest

from riffle.selection import count_words
from riffle.selection.strategies import facility_location, ngrams
from tests.selection.made_up import MadeUpModel, formula, indices, run, scores, sentences

MODEL = MadeUpModel()


def assert_greedy(selection, gain, size, *, ties_are_exact=False):
    """Where scores are rounded, two that tie in the formula may come in either order."""
    assert selection.picks
    picked = []
    for pick in selection.picks:
        gains = {i: gain(picked, i) for i in range(size) if i not in picked}
        assert pick.score == pytest.approx(gains[pick.index], abs=1e-3)
        assert gains[pick.index] == pytest.approx(max(gains.values()), abs=1e-3)
        assert not ties_are_exact or pick.index == max(gains, key=gains.get)
        picked.append(pick.index)


def facility_gain(pool, labeled, weight, neighbours=None, aim=()):
    centre = MODEL.embeddings(pool).astype(float).mean(axis=0)

    def cosine(a, b):
        a, b = MODEL.embeddings([a, b]) - centre
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    covered = [*pool, *aim]
    similarity = np.array([[cosine(text, other) for other in pool] for text in covered])
    if neighbours:
        similarity[similarity < np.sort(similarity)[:, [-neighbours]]] = 0
    before = np.array([max([0, *(cosine(text, other) for other in labeled)]) for text in covered])
    weights = np.array([weight(text) for text in covered])

    def value(picks):
        return weights @ np.column_stack([before, similarity[:, picks]]).max(axis=1)

    return lambda picked, i: value([*picked, i]) - value(picked)


@pytest.mark.parametrize("neighbours", [4, 256])
@pytest.mark.parametrize("labeled", [0, 5])
@pytest.mark.parametrize("seed", range(2))
def test_facility_location(seed, labeled, neighbours):
    pool, labeled = sentences(40, seed), sentences(labeled, seed=9, lengths=(10, 12))
    selection = formula("facility-location", pool, count=15, labeled=labeled, facility_neighbours=neighbours)
    assert_greedy(selection, facility_gain(pool, labeled, count_words, min(neighbours, 40)), len(pool))


def test_hybrid_also_weighs_each_segment_by_its_entropy():
    def weight(text):
        return count_words(text) * MODEL.statistic("mean_entropy", [text])[0]

    pool, labeled = sentences(40), sentences(5, seed=9, lengths=(10, 12))
    assert_greedy(formula("hybrid", pool, count=15, labeled=labeled), facility_gain(pool, labeled, weight), len(pool))


def test_an_aim_weighs_as_much_as_the_pool():
    pool, aim = sentences(20), sentences(3, seed=9, lengths=(10, 12))
    scale = count_words(" ".join(pool)) / count_words(" ".join(aim))
    gain = facility_gain(pool, [], lambda text: count_words(text) * (scale if text in aim else 1), aim=aim)
    assert_greedy(formula("facility-location", pool, aim=aim), gain, len(pool))


def test_facility_location_takes_one_from_each_topic_that_has_no_label_the_largest_first():
    rng = np.random.default_rng(0)
    topics = np.repeat([0, 1, 2, 3, 0], [30, 25, 15, 10, 1])
    names = sentences(len(topics), lengths=(5, 5))
    model = MadeUpModel(dict(zip(names, 10 + np.eye(8)[topics] + rng.normal(0, 0.02, (len(topics), 8)), strict=True)))
    selection = run("facility-location", names[:-1], count=3, labeled=names[-1:], model=model)
    assert topics[indices(selection)].tolist() == [1, 2, 3]


@pytest.mark.parametrize("seed", range(4))
def test_ngram_coverage(seed):
    pool, labeled = sentences(40, seed), sentences(2 * seed, seed=9)

    def ngrams(*texts):
        runs = [text.split() for text in texts]
        return {tuple(run[i : i + n]) for run in runs for n in (1, 2, 3) for i in range(len(run) - n + 1)}

    held = [ngrams(text) for text in pool]

    def gain(picked, i):
        new = held[i] - ngrams(*labeled, *(pool[j] for j in picked))
        return sum(ngram in other for ngram in new for other in held) / len(pool[i].split())

    assert_greedy(formula("ngram-coverage", pool, labeled=labeled), gain, len(pool), ties_are_exact=True)


@pytest.mark.parametrize("seed", range(4))
def test_term_coverage(seed):
    pool, labeled = sentences(40, seed), sentences(2 * seed, seed=9)

    def terms(text):
        return {*text.split(), *pairwise(text.split())}

    def size(term):
        return len(term) if isinstance(term, str) else 0.15 * len(" ".join(term))

    def gain(picked, i):
        translated = Counter(term for text in (*labeled, *(pool[j] for j in picked)) for term in terms(text))
        others = Counter(term for j, text in enumerate(pool) if j != i for term in terms(text))
        worth = (others[term] * size(term) * 0.4 ** translated[term] for term in terms(pool[i]))
        return sum(worth) / len(pool[i].split())

    assert_greedy(formula("term-coverage", pool, labeled=labeled), gain, len(pool))


def test_term_coverage_pays_for_a_term_that_only_the_aim_repeats_and_not_for_one_that_nothing_does():
    selection = formula("term-coverage", ["lonely words", "wanted thing"], aim=["wanted here"], aim_breadth=1000)
    assert (indices(selection), scores(selection)) == ([1, 0], [len("wanted"), 0])


@pytest.mark.parametrize("name", ["facility-location", "ngram-coverage", "term-coverage"])
def test_a_big_pool_is_covered_through_a_seeded_sample(name, monkeypatch):
    monkeypatch.setattr(facility_location, "MOST_COVERED", 50)
    monkeypatch.setattr(ngrams, "MOST_COUNTED", 50)
    pool = sentences(200)
    first, again, other = (formula(name, pool, count=10, seed=seed) for seed in (0, 0, 1))
    assert first == again != other
    assert scores(first) == sorted(scores(first), reverse=True)
    assert first.considered == 200
    assert max(indices(first)) >= 50
