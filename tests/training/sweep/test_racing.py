import numpy as np

from riffle.training.sweep.racing import clearly_behind

LOSSES = np.random.default_rng(0).uniform(5, 40, 64)


def test_a_run_that_is_worse_throughout_is_stopped():
    assert "30% above" in clearly_behind(1.3 * LOSSES, [LOSSES])


def test_the_first_run_and_a_close_one_go_on():
    assert clearly_behind(9 * LOSSES, []) is None
    assert clearly_behind(1.02 * LOSSES, [LOSSES]) is None


def test_one_bad_sentence_stops_no_run():
    assert clearly_behind(LOSSES + 1000 * (np.arange(64) == 0), [LOSSES]) is None


def test_one_lucky_rival_stops_no_run():
    assert clearly_behind(LOSSES, [0.5 * LOSSES, LOSSES, LOSSES]) is None
