import math
from types import SimpleNamespace

import pytest

from riffle.training.results import Schedule
from riffle.training.settings import TrainSettings
from riffle.training.sweep.search import find_schedule, first_guess, with_smoothing
from riffle.training.trainer import train
from tests.support.tiny_rounds import PAIRS, tiny_request

USUAL = first_guess(1e-3, 40)


class Landscape:
    """A sweep whose dev score peaks at one schedule."""

    def __init__(self, rate, epochs, /, pairs=200, dev=100, **settings):
        data = SimpleNamespace(per_epoch=pairs)
        self.setup = SimpleNamespace(settings=TrainSettings(**settings), data=data, dev=PAIRS[:1] * dev)
        self.peak, self.best, self.tried = (rate, epochs), -math.inf, []

    def try_schedule(self, schedule):
        self.tried.append(tried := (schedule.learning_rate, schedule.epochs))
        score = -sum(abs(math.log(a / b)) for a, b in zip(tried, self.peak, strict=True))
        verdict, self.best = "better" if score > self.best else "worse", max(score, self.best)
        return verdict


@pytest.mark.parametrize("peak", [(1e-3, 6), (4e-3, 17), (2.5e-4, 4), (2e-3, 2)])
def test_the_search_finds_the_peak_in_either_direction(peak):
    found = find_schedule(Landscape(*peak), USUAL, None)
    assert (found.learning_rate, found.epochs, found.pairs) == (*peak, 200)


def test_a_search_tries_no_more_than_20_epochs():
    sweep = Landscape(1e-3, 100)
    assert find_schedule(sweep, USUAL, None).epochs == max(epochs for _, epochs in sweep.tried) == 17


def test_the_more_a_model_knows_the_more_gently_it_is_trained():
    guesses = [first_guess(1e-3, chrf) for chrf in (12, 44, 51, 60)]
    assert [(each.learning_rate, each.epochs) for each in guesses] == [(2e-3, 13), (1e-3, 6), (7.1e-4, 6), (5e-4, 6)]
    assert [with_smoothing(TrainSettings(), chrf).label_smoothing for chrf in (46, 54)] == [0.1, 0]
    assert with_smoothing(TrainSettings(label_smoothing=0), 46).label_smoothing == 0


def test_a_dev_set_too_small_to_choose_by_starts_no_search_and_its_first_guess_is_kept():
    sweep = Landscape(4e-3, 17, dev=49)
    first = find_schedule(sweep, first_guess(1e-3, 12), None)
    assert (first.learning_rate, first.epochs) == (2e-3, 13)
    assert find_schedule(sweep, USUAL, first) == first
    assert not sweep.tried


def test_what_is_set_by_hand_is_not_searched():
    sweep = Landscape(4e-3, 17, epochs=3)
    assert find_schedule(sweep, USUAL, None).learning_rate == 4e-3
    assert {epochs for _, epochs in sweep.tried} == {3}


@pytest.mark.parametrize(("pairs", "searches"), [(400, False), (2000, True)])
def test_a_schedule_is_remembered_until_the_data_is_of_another_size(pairs, searches):
    sweep, remembered = Landscape(1e-3, 6, pairs=pairs), Schedule(learning_rate=2e-3, epochs=10, pairs=200)
    assert (find_schedule(sweep, USUAL, remembered) != remembered) == bool(sweep.tried) == searches


def test_a_round_counts_its_search_and_keeps_only_k_shuffles(tiny_t5, tmp_path):
    settings = {"epochs": None, "learning_rate": None, "check_collapse": False, "shared_start": 0}
    result = train(tiny_request(tiny_t5, tmp_path / "out", settings, dev=PAIRS * 13), ["cpu"])
    first, shuffles = result.search[0], [one for one in result.candidates if one.kind == "shuffle"]
    assert result.schedule.epochs * result.schedule.learning_rate > first.epochs * first.learning_rate
    assert [one.name for one in shuffles] == ["shuffle 1", "shuffle 2"]
    assert result.steps == sum({one.seed: one.steps for one in (*result.search, *shuffles)}.values())
    assert result.dev.score > first.dev_score


@pytest.mark.parametrize("lora_rank", [0, 2])
def test_a_rate_for_whole_weights_is_not_reused_for_adapters(tiny_t5, tmp_path, lora_rank):
    settings = {"learning_rate": None, "epochs": 1, "shuffles": 1, "lora_rank": lora_rank}
    remembered = Schedule(learning_rate=1e-7, epochs=1, pairs=len(PAIRS))
    schedule = train(tiny_request(tiny_t5, tmp_path / "out", settings, remembered=remembered), ["cpu"]).schedule
    assert (schedule.with_adapters, schedule.learning_rate == 1e-7) == (bool(lora_rank), not lora_rank)
