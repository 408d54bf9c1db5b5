import shutil
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

from riffle.server.lab import Experiment, simulate, study
from riffle.server.lab.experiment import COMMANDS
from tests.support.projects import DEV, POOL, TEST, german
from tests.support.tiny_models import tiny_model

PAPERS = Path(__file__).parents[3] / "benchmarks" / "papers"
SIZES = {
    "subsets": (["--subsets", 4], 4),
    "variance": (["--subsets", 2, "--shuffles", 2, "--batch-size", 2, "--batch-size", 4], 8),
    "shuffles": (["--shuffles", 3, "--strategy", "random", "--strategy", "token-entropy"], 10),
    "order-features": (["--shuffles", 4], 4),
    "failure-modes": (["--shuffles", 2], 2),
    "text": (["--seeds", 2, "--strategy", "random", "--strategy", "delfy"], 4),
}


@pytest.mark.parametrize("name", SIZES)
def test_a_study_appends_each_run_resumes_and_never_runs_one_again(riffle, data, rows, jobs, name):
    (sizes, runs), command = SIZES[name], ["study", name, *data, "--count", 6]
    riffle(*command, *sizes, "--out", "whole")
    needed = len(jobs)
    jobs.stop_at = needed + needed // 2
    riffle(*command, *sizes, "--out", "out", status=130)
    assert 0 < len(rows()) < runs
    with Path("out/results.jsonl").open("a") as file:
        file.write('{"cut short')
    riffle(*command, *sizes, "--out", "out")
    assert rows() == rows("whole") and len(rows()) == runs
    jobs.clear()
    riffle(*command, *sizes, "--out", "out")
    assert not jobs and "<svg" in Path("out/report.html").read_text() and list(Path("out").glob("*.csv"))
    assert "count was [6]" in riffle(*command[:-1], 5, *sizes, "--out", "out", status=1).err


def test_variance_changes_only_the_order_within_a_subset_and_can_grow(riffle, data, rows, jobs):
    command = ["study", "variance", *data, "--count", 8, "--subsets", 2, "--out", "out"]
    assert "makes no use of: seeds" in riffle(*command, "--shuffles", 2, "--seeds", 3).err
    riffle(*command, "--shuffles", 3)
    runs = [job["order"] for job in jobs.named("traininorder")]
    assert len(runs) == len(rows()) == len({tuple(run.pairs) for run in runs}) == 6
    assert len({frozenset(run.pairs) for run in runs}) == 2 and len({run.dropout_seed for run in runs}) == 1


def test_the_soup_is_the_mean_of_the_shuffles_and_unshuffled_is_the_order_of_selection(riffle, data, jobs, monkeypatch):
    from riffle.training import orders

    weights, means, save = [], [], orders.save_mean

    def watched(translator, run, own, count, out):
        save(translator, run, own, count, out)
        weights.append(own["decoder.final_layer_norm.weight"])
        means.append(load_file(out / "model.safetensors")["decoder.final_layer_norm.weight"])

    monkeypatch.setattr(orders, "save_mean", watched)
    riffle("study", "shuffles", *data, "--count", 9, "--shuffles", 3, "--strategy", "delfy", "--out", "out")
    torch.testing.assert_close(means[-1], torch.stack(weights).mean(0))
    picks = riffle("select", "pool.jsonl", "--strategy", "delfy", "--count", 9, "--set", "hold_back_junk=false").out
    assert [source for source, _ in jobs.named("traininorder")[0]["order"].pairs] == picks.splitlines()
    assert not torch.equal(weights[0], weights[1]) and not list(Path("out").rglob("*.safetensors"))


def test_watching_a_run_does_not_change_it(riffle, data, rows):
    Path("<dutch>.txt").write_text("niet\nDatei\n")
    shared = [*data, "--count", 12, "--shuffles", 2, "--set", "batch_size=1", "--set", "epochs=3"]
    riffle("study", "failure-modes", *shared, "--word-list", "<dutch>.txt", "--out", "out")
    riffle("study", "order-features", *shared, "--out", "plain")
    assert [row["test_chrf"] for row in rows()] == [row["test_chrf"] for row in rows("plain")]
    steps = rows()[0]["steps"]
    assert (steps[0]["step"], steps[-1]["step"], len(steps)) == (0, 36, 9) and steps[-1]["measures"]["score"] == rows()[
        0
    ]["test_chrf"]
    assert "<dutch>" not in (page := Path("out/report.html").read_text()) and "&lt;dutch&gt;" in page


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [(["variance", "--shuffles", 1], "--shuffles 2 or more"), (["subsets", "--count", 51], "only 50 pairs"),
     (["subsets", "--words", 9], "riffle simulate"), (["subsets", "--project", "shop"], "--project alone")],
)  # fmt: skip
def test_wrong_sizes_are_named_and_leave_no_folder(riffle, data, arguments, cause):
    count = [] if {"--count", "--words"} & set(arguments) else ["--count", 5]
    assert cause in riffle("study", arguments[0], *data, *arguments[1:], *count, "--out", "out", status=1).err
    assert not Path("out").exists()


@pytest.fixture(scope="module")
def tiny_mbart(tmp_path_factory):
    return tiny_model("mbart50", tmp_path_factory.mktemp("models") / "mbart")


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("language", ["af", "de", "tl", "ht"])
def test_the_papers_configurations_run_with_a_tiny_model(tmp_path, tiny_mbart, language):
    folder = shutil.copytree(PAPERS, tmp_path / "papers", ignore=shutil.ignore_patterns("data"))
    for stem, sources in ((f"{language}/pool", POOL[:12]), ("flores/dev", DEV[:2]), ("flores/devtest", TEST[:2])):
        for suffix, lines in (("en", sources), (language, map(german, sources))):
            (path := folder / "data" / f"{stem}.{suffix}").parent.mkdir(parents=True, exist_ok=True)
            path.write_text("\n".join(lines))
    for command in COMMANDS:
        full = Experiment.read(folder / f"{language}.toml", command)
        assert (full.model, full.pool_size, full.settings["preset"]) == ("facebook/mbart-large-50", 10_000, "paper")
        if language != "ht" and command != "simulate":  # the files differ only in their language
            continue
        strategies = full.strategies[: 9 if language == "ht" else 1]
        small = {"count": 2, "shuffles": 2, "subsets": 2, "seeds": 1, "strategies": strategies}
        small |= (
            {"rounds": 1, "shuffles": None} if command == "simulate" else {"batch_sizes": [8], "learning_rates": [1e-4]}
        )
        quick = {"epochs": 1, "dropout_passes": 2, "max_new_tokens": 4}
        experiment = Experiment.read(
            folder / f"{language}.toml", command, model=str(tiny_mbart), settings=quick, **small
        )
        report = (
            simulate(experiment, tmp_path / command)
            if command == "simulate"
            else study(command, experiment, tmp_path / command)
        )
        assert report.rows and report.page.exists()
