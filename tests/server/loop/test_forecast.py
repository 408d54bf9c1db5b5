import json
import math
import random

import pytest

from benchmarks.forecast import backtest, read_curves, summarise
from riffle.server.loop.forecast import MIN_POINTS, Point, forecast, has_plateaued


def curve(*scores):
    return [Point(500 * number, score) for number, score in enumerate(scores)]


def test_too_few_rounds_give_no_forecast():
    points = curve(40, 45, 47, 48)
    assert forecast(points[: MIN_POINTS - 1], 500) is None
    assert forecast([*points[:3], Point(1000, 47.5)], 500) is None
    assert forecast(points, 500) == forecast(points[::-1], 500) is not None


def test_rounds_before_the_first_gain_do_not_count():
    assert forecast(curve(15, 15, 15, 15, 17), 500) is None
    late, early = forecast(curve(15, 15, 15, 20, 23, 25), 500), forecast(curve(15, 20, 23, 25), 500)
    assert (late.words, late.gain) == (3000, early.gain)


def test_a_clean_curve_is_continued_with_less_certainty_further_out():
    def truth(words):
        return 40 + 5 * math.log1p(words / 400)

    points = [Point(words, truth(words)) for words in range(0, 4001, 500)]
    near, far = forecast(points, 1000), forecast(points, 8000)
    assert near.words == 5000
    assert near.chrf == pytest.approx(truth(5000), abs=0.3)
    assert far.low < truth(12000) < far.high
    assert 0 < near.gain < far.gain
    assert near.high - near.low < far.high - far.low


def test_a_flat_curve_promises_little_and_noise_widens_the_interval():
    flat, noisy = forecast(curve(49.9, *[50] * 6), 1000), forecast(curve(50, 54, 47, 53, 46, 54, 50), 1000)
    assert flat.gain < 0.1
    assert 0.2 < flat.high - flat.low < (noisy.high - noisy.low) / 2


@pytest.mark.parametrize("scores", [(1, 0, 0, 0), (60, 80, 95, 100), (50, 40, 30, 1), tuple(range(90))])
@pytest.mark.parametrize("more_words", [0, 1, 10**9])
def test_a_forecast_stays_on_the_scale(scores, more_words):
    made = forecast(curve(*scores), more_words)
    assert 0 <= made.low <= made.chrf <= made.high <= 100
    assert made.gain >= 0


def test_a_score_that_cannot_fall_has_no_loss_in_its_interval():
    points = curve(46, 56, 57, 57)
    assert forecast(points, 500).low < 57 == forecast(points, 500, may_fall=False).low


def test_negative_words_are_refused():
    with pytest.raises(ValueError, match="-5"):
        forecast(curve(1, 2, 3, 4), -5)


def test_on_noisy_curves_the_interval_covers_and_no_change_is_beaten(tmp_path):
    rng, rows = random.Random(0), []
    for seed in range(40):
        rise, knee, noise = rng.uniform(5, 25), rng.uniform(300, 5000), rng.uniform(0.2, 1)
        for number in range(8):
            score = 35 + rise * 500 * number / (500 * number + knee) + rng.gauss(0, noise)
            rows.append({"strategy": "random", "seed": seed, "round": number, "words": 500 * number, "dev_chrf": score})
    path = tmp_path / "results.jsonl"
    path.write_text("\n".join(map(json.dumps, rows)))
    report = summarise(list(backtest(read_curves([path], "dev_chrf"))))
    assert report["forecasts"] == 40 * 10
    assert 0.83 < report["coverage"] < 0.99
    assert report["mean_absolute_error"] < report["no_change_mean_absolute_error"]


@pytest.mark.parametrize(
    ("scores", "rounds", "expected"),
    [
        ((40, 50, 50.1, 50.2), 2, True),
        ((40, 50, 50.1, 50.2), 3, False),
        ((40, 50, 50.3, 50.6), 2, False),
        ((40, 50, 49, 48), 2, True),
        ((50, 50), 2, False),
        ((50, 50, 50), 0, False),
    ],
)
def test_plateau(scores, rounds, expected):
    assert has_plateaued(curve(*scores), rounds, 0.5) is expected


def test_training_again_without_new_words_is_no_plateau():
    assert not has_plateaued([*curve(40, 50), Point(500, 50), Point(500, 50)], 2, 0.5)
