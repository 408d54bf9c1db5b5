import numpy as np
import pytest

from riffle.training.sweep.choice import RISK, shuffle_beats_soup

NOISE = np.random.default_rng(0).normal(0, 2**0.5, 1000)


@pytest.mark.parametrize("shuffles", [2, 5, 20])
def test_luck_seldom_displaces_the_soup_however_many_shuffles_try(shuffles):
    scores = np.random.default_rng(shuffles).normal(size=(2000, shuffles + 1))
    leads = scores[:, 1:].max(axis=1) - scores[:, 0]
    assert np.mean(leads > 0) > 0.6
    assert np.mean([shuffle_beats_soup(lead, NOISE, shuffles) for lead in leads]) < 1.3 * RISK


def test_a_soup_that_is_clearly_worse_loses():
    assert shuffle_beats_soup(5, NOISE, 20)


def test_a_tie_goes_to_the_soup():
    assert not shuffle_beats_soup(0, np.zeros(1000), 2)
