"""On made-up data whose answer is known."""

from itertools import combinations
from statistics import fmean

import numpy as np
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression

from riffle.server.lab.comparison import compare
from riffle.server.lab.statistics.components import components
from riffle.server.lab.statistics.curves import Curve
from riffle.server.lab.statistics.estimates import expected_best, holm, mean_of, paired_p
from riffle.server.lab.statistics.regression import least_squares, slope, spearman


@pytest.fixture
def chance():
    return np.random.default_rng(0)


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


def test_an_interval_over_three_seeds_covers_the_mean_95_times_in_100(chance):
    assert fmean(covers(mean_of(chance.normal(2, 1, 3)), 2) for _ in range(1000)) == pytest.approx(0.95, abs=0.02)


def test_the_paired_test_is_students_and_needs_a_spread():
    assert paired_p([1, 2, 4]) == pytest.approx(stats.ttest_rel([3, 4, 6], [2, 2, 2]).pvalue)
    assert paired_p([1]) is paired_p([0.5, 0.5, 0.5]) is None


def test_holms_correction():
    assert holm([0.01, None, 0.04, 0.03, 0.5]) == pytest.approx([0.04, None, 0.09, 0.09, 0.5])


def test_the_expected_best_is_the_mean_over_every_choice(chance):
    test, dev = chance.normal(size=(2, 7))
    for count in (1, 3, 7):
        chosen = [test[max(runs, key=dev.__getitem__)] for runs in combinations(range(7), count)]
        assert expected_best(test, dev, count) == pytest.approx(fmean(chosen))


def test_a_curves_area_and_crossing():
    curve = Curve([0, 100, 300], [10, 30, 20])
    assert (curve.area(100), curve.area(200), curve.area(0)) == (20, 23.75, 10)
    assert [curve.cost_of(score) for score in (5, 25, 30, 31)] == [0, 75, 100, None]


@pytest.mark.parametrize(("subset_sd", "share"), [(0, 1.0), (1, 0.5), (3, 0.1)])
def test_variance_components_find_the_true_shares(chance, subset_sd, share):
    found = [components(chance.normal(0, subset_sd, (6, 1)) + chance.normal(size=(6, 6))) for _ in range(400)]
    assert fmean(covers(each.order, 1) for each in found) == pytest.approx(0.95, abs=0.035)
    assert fmean(covers(each.order_share, share) for each in found) == pytest.approx(0.96, abs=0.035)
    assert fmean(covers(each.subset, subset_sd**2) for each in found) > 0.9
    assert fmean(each.subset.value for each in found) == pytest.approx(subset_sd**2, rel=0.1, abs=0.06)
    if not subset_sd:
        assert fmean(each.within_share for each in found) == pytest.approx(found[0].null_share, abs=0.015)
        assert found[0].null_share == 30 / 35 and fmean(each.subset_p < 0.05 for each in found) < 0.08


def test_orders_that_all_score_alike_have_no_components():
    assert components([[1, 1], [2, 2]]) is None


def test_features_that_mean_nothing_explain_what_chance_does(chance):
    fits = [least_squares(chance.normal(size=(60, 11)), chance.normal(size=60)) for _ in range(100)]
    assert fits[0].chance == 11 / 59 == pytest.approx(fmean(fit.r_squared for fit in fits), abs=0.02)
    assert fmean(fit.adjusted for fit in fits) == pytest.approx(0, abs=0.025)
    assert fmean(fit.p < 0.05 for fit in fits) <= 0.1
    assert fits[0].chance_high == pytest.approx(stats.beta.ppf(0.95, 11 / 2, 48 / 2), abs=0.02)


def test_a_real_effect_is_found_and_idle_features_are_not_counted(chance):
    features = chance.normal(size=(300, 3))
    scores = features[:, 0] + chance.normal(size=300)
    fit = least_squares(np.column_stack([features, np.ones(300), 2 * features[:, 1]]), scores)
    assert fit.r_squared == pytest.approx(LinearRegression().fit(features, scores).score(features, scores))
    assert fit.adjusted == pytest.approx(0.5, abs=0.08) and fit.p < 0.001 and fit.chance == 3 / 299
    assert least_squares(features[:4], scores[:4]) is None


def test_spearman_and_slopes(chance):
    samples = chance.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], (400, 40))
    truth = 6 / np.pi * np.arcsin(0.25)
    assert fmean(covers(spearman(*sample.T)[0], truth) for sample in samples) == pytest.approx(0.95, abs=0.03)
    assert spearman([1, 2, 3, 4], [1, 4, 9, 16])[1] == 2 / 24 and spearman([1, 1, 1, 1], [1, 2, 3, 4]) is None
    assert slope([7, 5, 3, 1]) == pytest.approx(-2)


def test_a_comparison_tells_a_gain_from_noise_and_from_merely_longer_sentences(chance):
    """Every strategy gains 1 for 100 words. `good` has 2 more, and `long` only pays for twice the words."""
    rows, times = [], []
    for strategy, words, bonus in (("random", 100, 0), ("good", 100, 2), ("twin", 100, 0), ("long", 200, 0)):
        for seed in range(5):
            run = {"arm": strategy, "seed": seed}
            times.append(run | {"seconds": 1, "finished": True})
            for round in range(4):
                score = 40 + (round * words / 100 + bonus + chance.normal(0, 0.2) if round else 0)
                rows.append(
                    run | {"words": round * words, "sentences": 10 * round, "test_score": score, "metric": "bleu"}
                )
    report = compare(rows, times, {row["arm"]: {"strategy": row["arm"], "code": ""} for row in rows})
    tests = {(row["strategy"], row["at equal"]): row for row in report.table("against-random")}
    assert [tests[name, "words"]["verdict"] for name in ("good", "twin", "long")] == [
        "better",
        *["within the noise"] * 2,
    ]
    assert tests["long", "sentences"]["verdict"] == "better"
    assert tests["good", "words"]["gain"] == pytest.approx(5 / 3, abs=0.2)
    assert report.table("words-needed")[1]["median words"] == pytest.approx(100, abs=25)
    assert [row["ahead in every round"] for row in report.table("ahead-in-every-round")] == ["yes", "no", "yes"]
    assert "within the noise" in report.findings[1] and "test BLEU" in report.findings[0]


def after_one_round(**finals):
    """The report on arms that go from 40 to their final scores."""
    rows = [
        {"arm": arm, "seed": 0, "words": words, "sentences": words // 10, "test_score": score, "metric": "bleu"}
        for arm, final in finals.items()
        for words, score in ((0, 40), (100, final))
    ]
    times = [{"arm": arm, "seed": 0, "seconds": 1, "finished": True} for arm in finals]
    return compare(rows, times, {arm: {"strategy": arm, "code": ""} for arm in finals})


def test_a_finding_says_that_its_gain_is_a_mean_along_the_curve():
    """The last rows differ by 2, and a reader should not take the 1 for that gap."""
    report = after_one_round(random=42, good=44)
    assert "good minus random is 1.00 in test BLEU, averaged along the learning curve," in report.findings[0]


@pytest.mark.parametrize(("final", "is_flagged"), [(39, True), (42, False)])
def test_words_needed_says_when_the_baseline_gained_nothing(final, is_flagged):
    report = after_one_round(random=final, good=final)
    [table] = (each for each in report.parts if each.name == "words-needed")
    assert ("cannot tell the arms apart" in table.caption) == is_flagged
