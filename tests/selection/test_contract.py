"""What every strategy promises."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from riffle.selection import Budget, SelectionError, SelectionSettings, count_words, needs_model, select
from riffle.selection.registry import BUILT_IN
from riffle.selection.strategies import core_set, coverage, delfy, facility_location
from tests.selection.made_up import MadeUpModel, indices, run, scores, sentences, texts

POOL = sentences(40)
LABELED = sentences(5, seed=1, lengths=(4, 9))
AIM = sentences(5, seed=2)
MODES = {
    "default": {},
    "labeled": {"labeled": LABELED},
    "matched": {"labeled": LABELED, "match_lengths": True},
    "aimed": {"labeled": LABELED, "aim": AIM},
    "shortlisted": {"shortlist_size": 15},
}
every_strategy = pytest.mark.parametrize("name", BUILT_IN)


@every_strategy
@pytest.mark.parametrize("mode", MODES)
def test_the_budget_is_kept_and_used_with_no_repeats(name, mode):
    by_count = run(name, POOL, count=7, **MODES[mode])
    assert len(set(indices(by_count))) == 7
    assert [pick.rank for pick in by_count.picks] == list(range(1, 8))
    by_words = run(name, POOL, words=30, **MODES[mode])
    assert len(set(indices(by_words))) == len(by_words.picks)
    assert 30 - 9 < sum(map(count_words, texts(by_words, POOL))) <= 30


@every_strategy
def test_a_smaller_budget_takes_the_longest_prefix_that_fits(name):
    ranking = indices(run(name, POOL))
    assert sorted(ranking) == list(range(len(POOL)))
    fitting = int((np.cumsum([count_words(POOL[i]) for i in ranking]) <= 45).sum())
    assert indices(run(name, POOL, words=45)) == ranking[:fitting]
    assert indices(run(name, POOL, count=3, words=45)) == ranking[:3]
    assert indices(run(name, POOL, count=30, words=45)) == ranking[:fitting]


@every_strategy
@pytest.mark.parametrize("hold_back_junk", [True, False])
@pytest.mark.parametrize("mode", ["default", "aimed"])
def test_empty_and_tiny_pools(name, mode, hold_back_junk):
    for size in range(3):
        selection = run(name, POOL[:size], count=5, hold_back_junk=hold_back_junk, **MODES[mode])
        assert sorted(indices(selection)) == list(range(size))
    wordless = run(name, ["", "…"], count=5, hold_back_junk=hold_back_junk, references=["a", "b"], **MODES[mode])
    assert len(wordless.picks) == (0 if hold_back_junk else 2)


@every_strategy
def test_a_budget_of_nothing_asks_the_model_nothing(name):
    model = MadeUpModel()
    assert run(name, POOL, count=0, model=model).picks == run(name, POOL, words=0, model=model).picks == []
    assert not model.asked


@every_strategy
def test_the_registry_knows_which_strategies_need_the_model(name):
    model = MadeUpModel()
    run(name, POOL, count=3, model=model)
    assert bool(model.asked) == needs_model(name)


@every_strategy
def test_picks_do_not_depend_on_the_size_of_batches(name, monkeypatch):
    whole = run(name, POOL, count=12, labeled=LABELED)
    for module in (core_set, coverage, delfy, facility_location):
        monkeypatch.setattr(module, "_ROWS", 3)
    batched = run(name, POOL, count=12, labeled=LABELED, shortlist_seconds=3600)
    assert indices(batched) == indices(whole)
    assert name == "random" or scores(batched) == pytest.approx(scores(whole), rel=1e-4)


@pytest.mark.parametrize("name", [name for name in BUILT_IN if not name.startswith("oracle")])
def test_only_the_oracles_read_references(name):
    class Sealed:
        pass

    assert run(name, POOL, count=5, references=Sealed()) == run(name, POOL, count=5)


def seeded_picks():
    return {name: indices(run(name, POOL, count=5, labeled=LABELED, aim=AIM, seed=3)) for name in BUILT_IN}


def test_a_seed_gives_the_same_picks_in_another_process():
    code = "import json, tests.selection.test_contract as contract; print(json.dumps(contract.seeded_picks()))"
    root, environment = Path(__file__).parents[2], {**os.environ, "PYTHONHASHSEED": "1"}
    assert (
        json.loads(subprocess.check_output([sys.executable, "-c", code], cwd=root, env=environment)) == seeded_picks()
    )


def test_a_segment_larger_than_the_whole_budget_is_passed_over():
    selection = run("longest", ["a b c", "a b c d e f", "a b c d", "a"], words=5)
    assert indices(selection) == [2]
    assert selection.held_back == {"larger than the whole budget": [1]}


def test_a_negative_budget_is_refused():
    with pytest.raises(SelectionError, match="-1 words is negative"):
        Budget(words=-1)


@pytest.mark.parametrize("name", ["token-entropy", "te-delfy", "bald", "hybrid"])
def test_a_score_that_is_not_a_number_is_reported(name):
    class Overflowing(MadeUpModel):
        def statistic(self, name, texts):
            return np.where(np.array(texts) == POOL[4], np.nan, 1.0)

    with pytest.raises(SelectionError, match="not a finite number"):
        run(name, POOL, count=3, model=Overflowing())


def test_the_default_is_term_coverage_with_matched_lengths():
    default = select(POOL, Budget(sentences=9), SelectionSettings(), MadeUpModel())
    assert default == run("term-coverage", POOL, count=9, match_lengths=True)
    assert default != run("term-coverage", POOL, count=9, match_lengths=False)


def test_importing_the_package_and_reading_settings_loads_nothing_heavy():
    code = "import sys, riffle.selection as s; s.SelectionSettings(strategy='hybrid'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"faiss", "scipy", "numpy", "nltk", "sacrebleu", "torch"} & set(loaded)
