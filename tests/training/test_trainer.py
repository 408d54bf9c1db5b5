import pytest
import torch

from riffle.training.backends import seq2seq
from riffle.training.backends.fast.fitting.loss import FastLoss
from riffle.training.errors import ModelError
from riffle.training.evaluation import evaluate
from riffle.training.fitting.optimizer import STATE_FILE, Optimizer, read_state
from riffle.training.fitting.run import Run
from riffle.training.models.spec import saved_spec
from riffle.training.models.translator import load
from riffle.training.results import TrainResult
from riffle.training.settings import PAPER
from riffle.training.trainer import train
from tests.support.tiny_models import FAMILIES, tiny_model
from tests.support.tiny_rounds import PAIRS, saved_weights, tiny_request

CPU = ["cpu"]
BRIEF = {"epochs": 2, "check_collapse": False}


@pytest.fixture(scope="module")
def first_round(tiny_t5, tmp_path_factory):
    settings = {"shuffles": 3, "batch_size": 3, "keep_optimizer": True}
    request = tiny_request(tiny_t5, tmp_path_factory.mktemp("round") / "out", settings, test=PAIRS[:2])
    return request, train(request, CPU)


def brief_round(model, out, settings=None, devices=CPU, **fields):
    return train(tiny_request(model, out, BRIEF | (settings or {}), always_promote=True, **fields), devices)


def test_a_round_reports_every_candidate_and_an_honest_gain(first_round):
    _, result = first_round
    *shuffles, soup = result.candidates
    assert result.promoted and result.dev.chrf > 80
    assert len({shuffle.seed for shuffle in shuffles}) == 3
    assert soup.kind == "soup" and soup.note.startswith("the mean of shuffle 1")
    assert [each.dev_chrf for each in result.candidates if each.chosen] == [result.dev.chrf]
    assert 0 < result.gain_interval[0] <= result.dev.chrf - result.champion_dev.chrf <= result.gain_interval[1]
    assert TrainResult.model_validate_json(result.model_dump_json()) == result


def test_the_saved_model_reproduces_the_scores_and_nothing_else_is_left(first_round):
    request, result = first_round
    assert evaluate(load(saved_spec(request.out)), request.test, request.decoding) == result.test
    assert list(request.out.parent.iterdir()) == [request.out]


@pytest.mark.parametrize("family", FAMILIES[1:])
def test_every_family_learns(family, tmp_path):
    request = tiny_request(tiny_model(family, tmp_path / "base"), tmp_path / "out", {"shuffles": 1, "epochs": 100})
    result = train(request, CPU)
    assert result.dev.chrf > 50
    assert evaluate(load(saved_spec(request.out)), PAIRS, request.decoding) == result.dev


def test_the_same_seed_gives_the_same_model(tiny_t5, tmp_path):
    for name, seed in ("a", 1), ("b", 1), ("c", 2):
        brief_round(tiny_t5, tmp_path / name, {"train_dropout": 0.1, "batch_size": 2}, seed=seed)
    a, b, c = ((tmp_path / name / "model.safetensors").read_bytes() for name in "abc")
    assert a == b != c


def test_two_devices_make_the_soup_that_one_does(tiny_t5, tmp_path):
    settings = {"shuffles": 3, "batch_size": 2, "racing": False}
    one = brief_round(tiny_t5, tmp_path / "one", settings)
    two = brief_round(tiny_t5, tmp_path / "two", settings, devices=["cpu", "cpu"])
    assert one.candidates == two.candidates
    torch.testing.assert_close(saved_weights(tmp_path / "one"), saved_weights(tmp_path / "two"))


def test_a_champion_that_is_not_beaten_stays(first_round, tmp_path):
    first, earlier = first_round
    wrong = [(source, "der der ist") for source, _ in PAIRS]
    result = train(tiny_request(first.out, tmp_path / "out", {"shuffles": 1}, new=wrong, test=PAIRS), CPU)
    assert (result.promoted, result.dev, result.test) == (False, earlier.dev, None)
    assert result.gain_interval[1] < 0
    assert not list(tmp_path.iterdir())


def test_the_paper_preset_is_one_run_of_five_epochs(tiny_t5, tmp_path):
    result = train(
        tiny_request(tiny_t5, tmp_path / "out", PAPER, new=PAIRS * 4, earlier=PAIRS, always_promote=True), CPU
    )
    [run] = result.candidates
    assert (run.steps, run.learning_rate, result.dev.metric, result.promoted) == (10, 5e-5, "chrf+", True)


@pytest.mark.parametrize(
    ("settings", "pairs"), [({"replay": 0}, 2), ({"replay": 1.5}, 5), ({"replay": 99}, 6), ({"start_from": "base"}, 6)]
)
def test_replay_and_restart_set_what_an_epoch_holds(tiny_t5, tmp_path, settings, pairs):
    settings = settings | {"shuffles": 1, "epochs": 1, "batch_size": 1}
    assert brief_round(tiny_t5, tmp_path / "out", settings, new=PAIRS[:2], earlier=PAIRS).steps == pairs


def test_a_restart_trains_the_base_model_but_must_beat_the_champion(first_round, tiny_t5, tmp_path):
    first, earlier = first_round
    request = tiny_request(tiny_t5, tmp_path / "out", BRIEF | {"start_from": "base"}, champion=saved_spec(first.out))
    result = train(request, CPU)
    assert (result.started_from, result.promoted, result.champion_dev) == ("base", False, earlier.dev)
    assert result.candidates[0].dev_chrf < 50


def test_the_optimizer_goes_on_from_the_champions_state(first_round, tmp_path):
    first, _ = first_round
    brief_round(first.out, tmp_path / "kept", {"keep_optimizer": True})
    brief_round(first.out, tmp_path / "fresh")
    steps = {value.item() for name, value in read_state(tmp_path / "kept").items() if name.endswith("/step")}
    assert steps == {40 + 2}
    assert not (tmp_path / "fresh" / STATE_FILE).exists()


def test_diverged_runs_are_replaced_and_never_promoted(tiny_t5, tmp_path, monkeypatch):
    logits = FastLoss.logits
    monkeypatch.setattr(FastLoss, "logits", lambda loss, batch: logits(loss, batch) * torch.nan)
    result = brief_round(tiny_t5, tmp_path / "out", {"epochs": 100}, decoding={"backend": "fast", "max_new_tokens": 16})
    assert [each.status for each in result.candidates] == ["collapsed"] * 4
    assert result.steps == 4 * 2 * 10
    assert not result.promoted and "NaN" not in result.model_dump_json(exclude={"candidates": {"__all__": {"note"}}})


def test_a_model_that_copies_the_source_is_never_promoted(tiny_t5, tmp_path):
    copies = [(source, source) for source, _ in PAIRS]
    request = tiny_request(tiny_t5, tmp_path / "out", {"shuffles": 1, "epochs": 50}, new=copies, always_promote=True)
    result = train(request, CPU)
    assert not result.promoted
    assert all("copy the source" in each.note for each in result.candidates)


@pytest.mark.parametrize(("racing", "status"), [(True, "stopped"), (False, "collapsed")])
def test_a_ruined_shuffle_is_stopped_or_replaced_and_stays_out_of_the_soup(
    tiny_t5, tmp_path, monkeypatch, racing, status
):
    runs = []

    class SecondRunStalls(Run):
        def steps(self, learning_rate, falls=True):
            runs.append(self)
            return super().steps(0 if len(runs) == 2 else learning_rate)

    monkeypatch.setattr(seq2seq, "Run", SecondRunStalls)
    settings = {"shuffles": 3, "racing": racing, "shared_start": 0}
    result = train(tiny_request(tiny_t5, tmp_path / "out", settings, dev=PAIRS * 4), CPU)
    assert (result.candidates[1].status, result.candidates[1].steps) == (status, 8 if racing else 20)
    assert len(runs) == (3 if racing else 4)
    assert "shuffle 2" not in result.candidates[-1].note


def test_shuffles_share_their_start_and_differ_after_it(tiny_t5, tmp_path):
    result = brief_round(tiny_t5, tmp_path / "out", {"shuffles": 3, "epochs": 5, "batch_size": 1, "racing": False})
    shuffles = result.candidates[:-1]
    assert ([each.steps for each in shuffles], result.steps) == ([20] * 3, 16 + 3 * 4)
    assert len({each.dev_loss for each in shuffles}) == 3


@pytest.mark.parametrize("shared_start", [0, 0.5, 0.8])
def test_the_mean_rate_is_the_same_whatever_is_shared(tiny_t5, tmp_path, monkeypatch, shared_start):
    rates = []
    monkeypatch.setattr(Optimizer, "step", lambda _, rate: rates.append(rate))
    settings = {"shuffles": 1, "epochs": 10, "batch_size": 1, "learning_rate": 0.01, "shared_start": shared_start}
    brief_round(tiny_t5, tmp_path / "out", settings)
    assert sum(rates) / len(rates) == pytest.approx(0.005, rel=0.06)


def test_a_shared_start_that_collapses_is_trained_again(tiny_t5, tmp_path, monkeypatch):
    runs = []

    class FirstRunDiverges(Run):
        def steps(self, learning_rate, falls=True):
            runs.append(falls)
            return super().steps(float("inf") if len(runs) == 1 else learning_rate, falls)

    monkeypatch.setattr(seq2seq, "Run", FirstRunDiverges)
    result = train(tiny_request(tiny_t5, tmp_path / "out"), CPU)
    assert [each.status for each in result.candidates] == ["collapsed", "finished", "finished", "finished"]
    assert runs == [False, True, False, True, True] and result.promoted


def test_a_greedy_soup_is_never_worse_than_its_first_shuffle(tiny_t5, tmp_path):
    result = train(tiny_request(tiny_t5, tmp_path / "out", {"shuffles": 3, "soup": "greedy", "batch_size": 3}), CPU)
    assert result.candidates[-1].kind == "soup"
    assert result.candidates[-1].dev_score >= result.candidates[0].dev_score


def test_long_pairs_are_reported_and_new_characters_learned(tiny_t5, tmp_path):
    long_source, long_target = ("open " * 600, "die"), ("save", "die " * 600)
    new = [*PAIRS, long_source, long_target, ("file", "Ŋ")]
    result = brief_round(tiny_t5, tmp_path / "out", {"shuffles": 1, "epochs": 1, "batch_size": 1}, new=new)
    assert (result.too_long, result.added_characters, result.steps) == ([long_source[0], "save"], ["Ŋ"], 5)


def test_spelling_rules_apply_to_what_is_learned_and_to_the_references(tiny_t5, tmp_path):
    pairs = [(source, target.replace("Datei", "Ŋatei")) for source, target in PAIRS]
    decoding = {"spelling": {"Ŋ": "D"}, "max_new_tokens": 16}
    result = train(tiny_request(tiny_t5, tmp_path / "a", {"shuffles": 1}, new=pairs, dev=pairs, decoding=decoding), CPU)
    plain = train(tiny_request(tiny_t5, tmp_path / "b", {"shuffles": 1}), CPU)
    assert (result.dev, result.added_characters) == (plain.dev, [])


@pytest.mark.parametrize(
    ("fields", "message"),
    [({"dev": []}, "no dev set"), ({"new": []}, "no pairs"), ({"new": [("open " * 600, "die")]}, "512 tokens")],
)
def test_a_round_that_cannot_run_says_why(tiny_t5, tmp_path, fields, message):
    with pytest.raises(ModelError, match=message):
        brief_round(tiny_t5, tmp_path / "out", **fields)


def test_running_out_of_memory_for_good_names_the_remedies(tiny_t5, tmp_path, monkeypatch):
    def no_memory(*_):
        raise torch.OutOfMemoryError

    monkeypatch.setattr(FastLoss, "backward", no_memory)
    with pytest.raises(ModelError, match="lora_rank"):
        brief_round(tiny_t5, tmp_path / "out")
