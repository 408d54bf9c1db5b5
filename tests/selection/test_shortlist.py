from dataclasses import replace

import numpy as np
import pytest

from riffle.selection import shortlist
from riffle.selection.registry import BUILT_IN
from tests.selection.made_up import MadeUpModel, indices, run, sentences, texts

POOL = sentences(400)


def decoded(**options):
    model = MadeUpModel()
    selection = run("token-entropy", POOL, model=model, **options)
    assert selection.considered == len(model.asked["decode"])
    return model.asked["decode"]


def test_picks_are_the_best_of_a_seeded_shortlist():
    listed = decoded(count=5, shortlist_size=50)
    assert len(listed) == 50
    assert listed == decoded(count=9, shortlist_size=50) != decoded(count=5, shortlist_size=50, seed=1)
    best = [text for text in texts(run("token-entropy", POOL), POOL) if text in listed][:5]
    assert texts(run("token-entropy", POOL, count=5, shortlist_size=50), POOL) == best


def test_a_shortlist_is_never_too_short_for_the_budget():
    assert len(decoded(count=30, shortlist_size=5)) == 30
    pool = [f"Error {number}" for number in range(400)] + POOL[:20]
    assert len(run("margin", pool, count=10, shortlist_size=10).picks) == 10


@pytest.mark.parametrize(("size", "considered"), [(9_999, 9_999), (10_500, 10_000)])
def test_by_default_ten_thousand_are_decoded(size, considered):
    class Indifferent:
        def statistic(self, name, texts):
            return np.zeros(len(texts))

    assert run("margin", sentences(size), count=5, model=Indifferent()).considered == considered


def test_the_default_shortlist_grows_with_the_budget_and_can_be_lifted(monkeypatch):
    monkeypatch.setitem(BUILT_IN, "token-entropy", replace(BUILT_IN["token-entropy"], shortlist=100))
    assert [len(decoded(count=count)) for count in (5, 50, None)] == [100, 200, 400]
    assert len(decoded(count=5, shortlist_size=0)) == 400


def test_a_strategy_without_a_model_always_sees_the_whole_pool():
    assert run("delfy", POOL, count=5, shortlist_size=10, shortlist_seconds=1e-9).considered == 400


@pytest.mark.parametrize("seconds", [40, 200])
def test_scoring_stops_at_the_time_limit(seconds, monkeypatch):
    model = MadeUpModel()
    monkeypatch.setattr(shortlist, "monotonic", lambda: len(model.asked["decode"]))
    selection = run("token-entropy", POOL, count=5, model=model, shortlist_seconds=seconds)
    assert seconds <= selection.considered == len(model.asked["decode"]) <= seconds + 16
    assert indices(selection) == indices(run("token-entropy", POOL, count=5, shortlist_size=selection.considered))


@pytest.mark.parametrize("name", ["core-set", "facility-location"])
def test_embeddings_can_be_a_read_only_file(name, tmp_path):
    class OnDisk(MadeUpModel):
        def embeddings(self, texts):
            np.save(path := tmp_path / f"{len(texts)}.npy", super().embeddings(texts))
            return np.load(path, mmap_mode="r")

    pool, labeled = POOL[:100], POOL[100:110]
    assert run(name, pool, count=9, labeled=labeled, model=OnDisk()) == run(name, pool, count=9, labeled=labeled)
