import csv
import json
import re
from collections import Counter
from pathlib import Path

import pytest

from riffle.integration.oracle import Flaws, Oracle
from riffle.integration.studio.records import OutgoingTask
from riffle.training.decoding.translate import translate
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import load
from tests.support.projects import SPARE, german, write_corpus

DESIGN = [
    "--strategy",
    "random",
    "--strategy",
    "oracle-worst",
    "--seeds",
    2,
    "--shuffles",
    1,
    "--words",
    10,
    "--rounds",
    2,
]


def test_a_broken_run_resumes_to_the_rows_of_an_unbroken_one(riffle, data, rows, jobs):
    riffle("simulate", *data, *DESIGN, "--out", "whole")
    trainings = len(jobs.named("train"))
    assert len({(row["strategy"], row["seed"], row["round"]) for row in rows("whole")}) == len(rows("whole")) == 12
    assert {(row["round"], row["sentences"], row["words"]) for row in rows("whole")} == {
        (0, 0, 0),
        (1, 3, 9),
        (2, 6, 18),
    }
    for more in (0, 5, 6):
        jobs.stop_at = len(jobs) + more
        riffle("simulate", *data, *DESIGN, "--out", "out", status=130)
    for _ in range(2):
        riffle("simulate", *data, *DESIGN, "--out", "out")
    assert rows() == rows("whole") and len(jobs.named("train")) == 2 * trainings


def test_other_settings_or_data_are_refused_and_the_design_is_recorded(riffle, data, rows):
    command = ["simulate", *data, "--rounds", 1, "--count", 3, "--shuffles", 1, "--out", "out"]
    riffle(*command)
    before, design = rows(), json.loads(Path("out/design.json").read_text())
    assert (
        design["versions"][0]["torch"]
        and design["settings"]["epochs"] == 1
        and len(design["data"]["dev"]["sha256"]) == 64
    )
    assert "round_sentences was 3" in riffle(*command, "--count", 4, status=1).err
    assert "oracle differs" in riffle(*command, "--skips", 0.5, status=1).err
    write_corpus(Path("dev.jsonl"), SPARE[:6])
    assert "dev differs" in riffle(*command, status=1).err
    assert "no experiment" in riffle(*command[:-1], ".", status=1).err
    assert rows() == before


def test_the_report_stands_alone_with_its_plots_and_tables_beside_it(riffle, data, page):
    riffle("simulate", *data, *DESIGN, "--out", "out")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.goto(address := Path("out/report.html").resolve().as_uri())
    assert asked == [address] and page.locator("svg").count() == len(list(Path("out").glob("*.svg"))) == 2
    assert page.locator("table").count() == 5 and "noise" in page.locator("ul").inner_text()
    tests = list(csv.DictReader(Path("out/against-random.csv").read_text("utf-8-sig").splitlines()))
    assert [row["at equal"] for row in tests] == ["words", "sentences"] and float(tests[0]["gain low"]) <= float(
        tests[0]["gain"]
    )


def test_a_toml_file_gives_the_same_as_flags_which_override_it(riffle, data, rows, tiny_t5):
    Path("lab").mkdir()
    Path("lab/base.toml").write_text(f'pool = "../pool.jsonl"\ndev = "../dev.jsonl"\nmodel = "{tiny_t5}"\ncount = 7\n')
    Path("lab/a.toml").write_text(
        'extends = "base.toml"\nrounds = 9\n[simulate]\nwords = 10\n[simulate.settings]\nseed = 4\n'
    )
    riffle("simulate", *data[3:], "--config", "lab/a.toml", "--rounds", 1, "--shuffles", 1, "--out", "out")
    riffle("simulate", *data, "--words", 10, "--seed", 4, "--rounds", 1, "--shuffles", 1, "--out", "flags")
    assert rows() == rows("flags")


@pytest.mark.parametrize(
    ("toml", "cause"),
    [("strategy = 'random'", "no key called 'strategy'"), ("seeds = 'many'", "seeds cannot be"), ("pool = [", "TOML"),
     ("extends = 'a.toml'", "extends itself"), ("skips = 0.6\nerrors = 0.6", "add up"), ("labeled = 3", "file's name"),
     ("strategies = ['randm']", "Did you mean random"), ("settings = {back_translation = 'all'}", "--monolingual")],
)  # fmt: skip
def test_a_wrong_config_is_named_and_leaves_no_folder(riffle, data, toml, cause):
    Path("a.toml").write_text(toml)
    assert cause in riffle("simulate", *data, "--config", "a.toml", "--out", "out", status=1).err
    assert not Path("out").exists()


def test_the_oracle_has_its_flaws_in_their_shares_whatever_the_order():
    references = {f"source {n}": f"das ist Satz {n}" for n in range(2000)}
    oracle, tasks = Oracle(references, Flaws(0.1, 0.2, 0.3), seed=1), [OutgoingTask(s, s, "draft") for s in references]
    answers = oracle.answer(tasks)
    kinds = Counter(
        {references[each.uid]: "right", "draft": "draft", "": each.kind}.get(each.text, "wrong") for each in answers
    )
    assert kinds == pytest.approx({"skip": 200, "wrong": 400, "draft": 600, "right": 800}, rel=0.12)
    assert oracle.answer(tasks[::-1]) == answers[::-1]


def test_skips_are_not_paid_and_accepted_drafts_are_learned(riffle, data, rows, jobs, tiny_t5):
    flaws = ["--skips", 0.5, "--errors", 0.5]
    riffle(
        "simulate", *data, "--strategy", "random", "--rounds", 1, "--count", 20, "--shuffles", 1, *flaws, "--out", "out"
    )
    [learned] = (job["request"].new for job in jobs.named("train"))
    assert 0 < rows()[-1]["sentences"] == len(learned) < 20 and all(
        target != german(source) for source, target in learned
    )
    riffle("simulate", *data, "--rounds", 1, "--count", 5, "--shuffles", 1, "--accepted-drafts", 1, "--out", "drafts")
    request = jobs.named("train")[-1]["request"]
    sources, targets = zip(*request.new, strict=True)
    drafts = translate(load(ModelSpec(str(tiny_t5), "en", "de")), sources, request.decoding)
    assert list(targets) == [" ".join(draft.split()) for draft in drafts] != list(map(german, sources))


def test_zhaos_preset_transfers_keeps_the_optimizer_and_reports_bleu_at_beam_5(riffle, data, rows, jobs):
    background = [
        "--background",
        write_corpus(Path("other.jsonl"), SPARE[:20]),
        "--set",
        "preset=zhao",
        "--keep-models",
    ]
    done = riffle("simulate", *data, *background, "--set", "epochs=6", "--rounds", 1, "--count", 4, "--out", "out")
    first, second = (job["request"] for job in jobs.named("train"))
    assert [source for source, _ in first.new] == SPARE[:20] and second.champion.location == str(first.out)
    assert (second.decoding.beam, second.decoding.length_penalty) == (5, 0.7) and second.settings.keep_optimizer
    assert (second.out / "optimizer.safetensors").exists()
    assert [(row["metric"], row["words"]) for row in rows()] == [("bleu", 0), ("bleu", 12)] and re.search(
        "test BLEU", done.out
    )


def test_with_no_dev_file_a_run_holds_its_own_out_and_pays_for_nothing_else(riffle, data, rows, jobs):
    pool, _, _, *rest = data
    riffle("simulate", pool, *rest, "--rounds", 2, "--count", 8, "--shuffles", 1, "--out", "out")
    assert [(row["round"], row["words"]) for row in rows()] == [(0, 0), (1, 24), (2, 48)]
    assert all(row["test_chrf"] is not None for row in rows())
    first, last = (job["request"] for job in jobs.named("train"))
    assert (len(first.new), len(first.dev), last.learns_dev, len(last.new) + len(last.earlier)) == (6, 2, True, 16)
    assert "There was no dev file" in Path("out/report.html").read_text()
