import json
import subprocess
import sys
from pathlib import Path

import pytest
import sacrebleu

from riffle.server.standalone.setup import set_up
from tests.support.projects import DEV, POOL, QUICK, TEST, as_flags, german, write_corpus

TRAINING = {name: QUICK[name] for name in ("learning_rate", "train_dropout", "max_new_tokens", "check_collapse")}


@pytest.fixture
def model(riffle, tiny_t5):
    for name, sources in (("pool", POOL), ("dev", DEV), ("test", TEST), ("leaky", POOL + DEV)):
        write_corpus(Path(f"{name}.jsonl"), sources)
    return ["--source-lang", "en", "--target-lang", "de", "--model", tiny_t5]


@pytest.mark.parametrize("strategy", ["random", "token-entropy", "core-set", "oracle-worst"])
def test_select_prints_unlabelled_sources_within_the_budget(riffle, model, strategy):
    write_corpus(Path("done.jsonl"), POOL[:40])
    flags = ["--strategy", strategy, "--words", 10, "--labeled", "done.jsonl", "--set", "hold_back_junk=false"]
    picks = riffle("select", "pool.jsonl", *flags, *model).out.splitlines()
    assert len(set(picks)) == 3 and set(picks) <= set(POOL[40:])


def test_select_explains_its_picks_and_reports_junk(riffle, model):
    Path("pool.txt").write_text("open the file\nhttps://example.org\n12345\nsave a file\n")
    done = riffle("select", "pool.txt", "--strategy", "token-entropy", "--count", 9, "--explain", *model)
    header, first, second = (line.split("\t") for line in done.out.splitlines())
    assert (header, first[0]) == (["rank", "score", "source", "draft"], "1")
    assert float(first[1]) >= float(second[1]) and "Held back" in done.err


def test_translate_reproduces_the_test_score_of_train(riffle, model):
    data = ["leaky.jsonl", "--dev", "dev.jsonl", "--test", "test.jsonl", "--shuffles", 2]
    riffle("train", *data, "--out", "out", *model, *as_flags(TRAINING | {"epochs": 6}))
    result = json.loads(Path("out/result.json").read_text())
    assert (result["promoted"], result["pairs"], len(result["candidates"])) == (True, len(POOL), 3)
    command = [sys.executable, "-m", "riffle.server", "translate", "out"]
    lines = subprocess.run(command, input="\n".join(["", *TEST]), capture_output=True, text=True).stdout.splitlines()
    assert lines[0] == ""
    assert sacrebleu.corpus_chrf(lines[1:], [list(map(german, TEST))], word_order=2).score == result["test_chrf"] > 10


def test_train_writes_the_base_model_when_nothing_wins(riffle, model):
    settings = as_flags(TRAINING | {"epochs": 1, "learning_rate": 1e-9, "shuffles": 1})
    assert (
        "holds the base model"
        in riffle("train", "pool.jsonl", "--dev", "dev.jsonl", "--out", "out", *model, *settings).out
    )
    assert Path("out/model.safetensors").exists()


def test_a_sheet_with_its_own_headings_is_read_as_in_a_project(riffle, model):
    Path("pairs.csv").write_text("Ours;Theirs\n" + "".join(f"{german(text)};{text}\n" for text in POOL[:3]))
    flags = ["--source-column", "Theirs", "--target-column", "Ours", "--set", "hold_back_junk=false"]
    assert riffle("select", "pairs.csv", "--strategy", "longest", "--count", 5, *flags).out.splitlines() == POOL[:3]


def test_a_folder_that_is_named_like_a_temporary_one_is_left_alone(riffle, model):
    Path("out.partial").mkdir()
    Path("out.partial/notes.txt").write_text("mine")
    settings = as_flags(TRAINING | {"epochs": 1, "shuffles": 1})
    riffle("train", "pool.jsonl", "--dev", "dev.jsonl", "--out", "out", *model, *settings)
    assert [path.name for path in Path().glob("out.*/*")] == ["notes.txt"]


def test_references_are_scored_in_their_composed_form():
    setup = set_up(None, "en", "fr", {}, print)
    assert setup.read_pairs([("the  cafe", "le  cafe\u0301")]) == [("the cafe", "le caf\u00e9")]
