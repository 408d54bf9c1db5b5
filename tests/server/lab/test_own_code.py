"""A researcher's own strategies and metrics, arms, more rounds, and one corpus split in three."""

import json
import sys
from functools import partial
from pathlib import Path

import pytest
from sacrebleu import corpus_chrf

from riffle.selection import Ranking
from riffle.server import lab
from riffle.server.lab import plugins
from riffle.server.lab.splitting import split
from tests.server.lab.conftest import QUICK
from tests.support.projects import POOL, TEST, german
from tests.support.tiny_models import tiny_model

SMALL = ["--count", 3, "--shuffles", 1, "--out", "out"]
MINE = """
from riffle.selection import Ranking


def rank(pool, word="open"):
    from helper import SIGN

    return Ranking([SIGN * (word in text) for text in pool.texts])


def length(sources, translations, references):
    return [len(source) + 100 * len(reference) for source, reference in zip(sources, references)]


def too_few(sources, translations, references):
    return [1]
"""

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(autouse=True)
def mine(riffle, monkeypatch):
    monkeypatch.setattr(sys, "path", list(sys.path))
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    Path("mine.py").write_text(MINE)
    Path("helper.py").write_text("SIGN = 1\n")
    yield
    for name in ("mine", "helper"):
        sys.modules.pop(name, None)


def lines(name):
    return [json.loads(line) for line in Path("out", name).read_text().splitlines()]


def picks_with(word, arm):
    return sum(word in row["source"] for row in lines("picks.jsonl") if row["arm"] == arm)


def test_an_edited_strategy_is_run_again_and_nothing_else_is(riffle, data, rows, jobs):
    command = ["simulate", *data, *SMALL, "--rounds", 1, "--strategy", "random"]
    riffle(*command, "--strategy", "mine:rank")
    before = rows()
    assert picks_with("open", "mine:rank") == 3 and "SIGN = 1" in Path(f"out/code/{before[-1]['code']}.txt").read_text()
    Path("helper.py").write_text("SIGN = 1  # only a comment\n")
    riffle(*command, "--strategy", "mine:rank")
    assert rows() == before and len(jobs.named("train")) == 2

    Path("helper.py").write_text("SIGN = -1\n")
    assert "The rows of mine:rank are from code that has changed" in riffle(*command).out
    assert "as its code has changed" in riffle(*command, "--strategy", "mine:rank").err
    assert (picks_with("open", "mine:rank"), len(jobs.named("train")), len(jobs.named("prepare"))) == (0, 3, 1)
    assert (rows()[:2], lines("replaced.jsonl")) == (before[:2], before[2:]) and rows()[-1]["code"] != before[-1][
        "code"
    ]


def test_arms_have_parameters_settings_and_models_and_the_report_says_so(riffle, data, rows, jobs, tmp_path):
    other = tiny_model("t5", tmp_path / "other", seed=1)
    arms = ["mine:rank:word=save", f"long:strategy=term-coverage,epochs=2,dev_metric=bleu,model={other}"]
    command = ["simulate", *data, *SMALL, "--rounds", 1, "--arm", arms[0], "--arm"]
    said = riffle(*command, arms[1]).out
    assert picks_with("save", arms[0]) == 3
    assert [job["request"].settings.epochs for job in jobs.named("train")] == [1, 2]
    assert [job["spec"].location for job in jobs.named("prepare")][1] == str(other)
    for fact in (f"long differs from {arms[0]}", "model is other", "match_lengths is true, not false", "epochs is 2"):
        assert fact in said
    assert all(row["test_metrics"] == {"chrf++": row["test_chrf"]} for row in rows())
    assert "its settings have changed" in riffle(*command, arms[1].replace("=2", "=3")).err


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--arm", "mine:rank:wrod=1"], "neither a setting nor a parameter of mine:rank, which takes word"),
        (["--strategy", "mine:rank:wrod=1"], "unexpected keyword argument 'wrod'"),
        (["--strategy", "random:alpha=1"], "takes no parameters"),
        (["--strategy", "missing:rank"], "No module named 'missing'"),
        (["--arm", "random:epoch=2"], "Did you mean epochs"),
        (["--arm", "random:seed=2"], "cannot set seed"),
        (["--arm", "epochs=2"], "has no name"),
        (["--arm", "a:epochs=2", "--arm", "a:epochs=3"], "Two arms are called a"),
        (["--metric", "comet"], "MODULE:FUNCTION"),
        (["--set", "dev_metric=mine:nothing"], "cannot be loaded"),
        (["--baseline", "delfy"], "not among the arms"),
    ],
)
def test_a_wrong_arm_or_metric_is_named_and_leaves_no_folder(riffle, data, flags, cause):
    assert cause in riffle("simulate", *data, *SMALL, *flags, status=1).err
    assert not Path("out").exists()


@pytest.mark.parametrize(("flag", "trainings"), [("--keep-models", 2), ("--no-keep-models", 3)])
def test_added_rounds_give_the_rows_of_one_longer_run(riffle, data, rows, jobs, flag, trainings):
    riffle("simulate", *data, *SMALL, flag, "--rounds", 1)
    riffle("simulate", *data, *SMALL, flag, "--rounds", 2)
    assert len(jobs.named("train")) == trainings
    assert "keeps the 2 rounds" in riffle("simulate", *data, *SMALL, flag, "--rounds", 1).out
    riffle("simulate", *data, *SMALL[:-1], "whole", "--rounds", 2)
    assert rows() == rows("whole")


def test_a_folder_without_a_list_of_runs_keeps_its_built_in_strategies(riffle, data, rows, jobs):
    command = ["simulate", *data, *SMALL, "--rounds", 1, "--strategy", "random", "--strategy", "mine:rank"]
    riffle(*command)
    Path("out/runs.json").unlink()
    assert "mine:rank is run again, as its code was not recorded" in riffle(*command).err
    assert (len(jobs.named("train")), rows()[0]["code"]) == (3, None)


def test_a_function_sees_the_round_the_budget_the_targets_and_the_tokens(data, tiny_t5):
    seen = []

    def unsure(pool):
        tokens = pool.signals.token_probabilities(pool.texts)
        assert [each.mean() for each in tokens] == pytest.approx(
            pool.signals.statistic("mean_p1", pool.texts), abs=1e-5
        )
        seen.append((pool.round, pool.budget.sentences, list(pool.labeled), list(pool.labeled_targets)))
        return Ranking([each.min() for each in tokens], lowest_first=True)

    files = {role: f"{role}.jsonl" for role in ("pool", "dev", "test")}
    model = {"model": str(tiny_t5), "source_lang": "en", "target_lang": "de", "settings": QUICK}
    experiment = lab.Experiment(strategies=[unsure], rounds=2, count=3, shuffles=1, **files, **model)
    report = lab.simulate(experiment, "out")
    first = sorted((row["source"] for row in lines("picks.jsonl") if row["round"] == 1), key=POOL.index)
    assert seen == [(1, 3, [], []), (2, 3, first, list(map(german, first)))]
    last = [row for row in lines("translations.jsonl") if (row["arm"], row["round"]) == ("unsure", 2)]
    outputs, references = ([row[side] for row in last] for side in ("translation", "reference"))
    assert [row["source"] for row in last] == TEST
    assert corpus_chrf(outputs, [references], word_order=2).score == pytest.approx(report.rows[-1]["test_chrf"])
    with pytest.raises(lab.USER_ERRORS, match="top level"):
        lab.simulate(experiment.model_copy(update={"parallel": 2}), "other")


def test_a_function_in_memory_is_known_by_its_code_and_its_values():
    def digest(text, **bound):
        exec(text, names := {"__name__": "__main__"})
        return plugins.source_code.of_object(partial(names["rank"], **bound)).digest

    text = "W = {'a', 'b'}\nclass C:\n  def f(self): return 3\ndef rank(pool, alpha=1): return [C().f() for _ in W]"
    edits = [text.replace(old, new) for old, new in (("'b'", "'c'"), ("3", "4"), ("=1", "=2"), ("C().f()", "0"))]
    assert digest(text) == digest(f"unused = 1\n{text}")
    assert len({digest(text), digest(text, alpha=3), *map(digest, edits)}) == 6


def test_select_takes_a_function_or_its_name_with_no_model(riffle):
    Path("pool.txt").write_text("close it\nsave it\n")
    assert riffle("select", "pool.txt", "--count", 1, "--strategy", "mine:rank:word=save").out == "save it\n"
    assert lab.select(["a", "a b"], count=1, strategy=lambda pool: Ranking(pool.words))[0].source == "a b"
    with pytest.raises(lab.USER_ERRORS, match="asks a model for drafts"):
        lab.select(["a"], count=1, strategy=lambda pool: pool.signals.drafts(pool.texts))


def test_a_study_runs_an_edited_strategy_again(riffle, data, rows):
    command = ["study", "text", *data, "--count", 3, "--strategy", "mine:rank", "--out", "out"]
    for sign in (1, 1, -1):
        Path("helper.py").write_text(f"SIGN = {sign}\n")
        riffle(*command)
    assert len({row["code"] for row in rows()}) == len(rows()) == 2


def test_a_plugins_metric_chooses_on_dev_and_decides_the_report(riffle, data, rows):
    command = ["simulate", *data, "--count", 3, "--shuffles", 2, "--rounds", 1, "--set", "dev_metric=mine:length"]
    said = riffle(*command, "--metric", "mine:length", "--metric", "bleu", "--out", "out").out
    wanted = sum(len(source) + 100 * len(german(source)) for source in TEST) / len(TEST)
    assert rows()[-1]["test_score"] == rows()[-1]["test_metrics"]["mine:length"] == wanted
    assert "ends at test mine:length" in said and "final BLEU" in Path("out/summary.csv").read_text()
    assert "one finite number" in riffle(*command, "--metric", "mine:too_few", "--out", "out", status=1).err


def test_one_corpus_is_split_in_three(riffle, data):
    command = ["simulate", data[0], *data[5:], *SMALL, "--rounds", 1]
    assert "cannot give a test set of 45 and a dev set of 5" in riffle(*command, "--test-size", 45, status=1).err
    assert "pool 39, test 7, dev 4" in riffle(*command, "--dev-size", 4, "--test-size", 7).err
    sources = [row["source"] for role in ("pool", "dev", "test") for row in lines(f"split/{role}.jsonl")]
    assert sorted(sources) == sorted(POOL)


def test_a_split_keeps_near_duplicates_and_equal_translations_on_one_side():
    pairs = [(form.format(source), f"{n} {source}") for source in POOL[:20] for n, form in enumerate(["{}", "{}!"])]
    pairs += [(source, f"0 {like}") for source, like in zip(POOL[20:40], POOL, strict=False)]
    parts = split(pairs, {"dev": 9, "test": 12}, others=[(source.upper(), "x") for source in POOL[:10]])
    groups = {role: {target[2:] for _, target in part} for role, part in parts.items()}
    assert [(len(parts[role]), len(groups[role])) for role in ("dev", "test", "pool")] == [(9, 3), (12, 4), (39, 13)]
    assert groups["pool"] >= set(POOL[:10])
