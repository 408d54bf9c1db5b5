from collections import Counter
from statistics import fmean

import pytest

from riffle.selection import count_words
from riffle.selection.registry import BUILT_IN
from tests.selection.made_up import WORDS, indices, run, sentences, texts

MIXED = sentences(60, lengths=(3, 3)) + sentences(30, lengths=(8, 8)) + sentences(10, lengths=(20, 20))
MEDICAL = [*WORDS[:4], *(f"{word}itis" for word in WORDS)]
GENERAL, SPECIAL = sentences(170, lengths=(4, 9)), sentences(30, seed=1, lengths=(6, 9), words=MEDICAL)
AIM = sentences(20, seed=2, lengths=(6, 9), words=MEDICAL)


@pytest.mark.parametrize("name", BUILT_IN)
def test_matched_picks_have_the_pools_mix_of_lengths(name):
    picked = texts(run(name, MIXED, count=20, match_lengths=True), MIXED)
    assert Counter(map(count_words, picked)) == {3: 12, 8: 6, 20: 2}


def test_within_a_length_the_strategy_still_decides():
    ranking = texts(run("token-entropy", MIXED), MIXED)
    matched = texts(run("token-entropy", MIXED, count=20, match_lengths=True), MIXED)
    assert [text for text in matched if count_words(text) == 8] == [t for t in ranking if count_words(t) == 8][:6]


def test_matching_holds_under_a_word_budget_on_a_spread_of_lengths():
    pool = sentences(500, lengths=(2, 40))
    picked = texts(run("shortest", pool, words=1500, match_lengths=True), pool)
    assert fmean(map(count_words, picked)) == pytest.approx(fmean(map(count_words, pool)), rel=0.15)


@pytest.mark.parametrize("name", BUILT_IN)
def test_aimed_picks_come_from_the_part_of_the_pool_that_is_like_the_aim(name):
    assert min(indices(run(name, GENERAL + SPECIAL, count=5, aim=AIM))) >= len(GENERAL)


def test_aiming_does_not_favour_single_words():
    pool = GENERAL + SPECIAL + MEDICAL[4:]
    assert min(map(count_words, texts(run("random", pool, count=10, aim=AIM, aim_breadth=1), pool))) > 1


def test_breadth_sets_how_many_budgets_the_strategy_chooses_among():
    considered = [run("delfy", GENERAL + SPECIAL, count=10, aim=AIM, aim_breadth=n).considered for n in (1, 4, 1000)]
    assert considered == [10, 40, 100]


def test_a_blank_aim_is_no_aim():
    assert run("delfy", GENERAL, count=5, aim=["", " "]) == run("delfy", GENERAL, count=5)


def test_near_duplicates_of_the_aim_do_not_crowd_out_what_can_be_picked():
    pool = [f"Take {number} tablets daily" for number in range(300)] + GENERAL
    selection = run("random", pool, count=5, aim=["Take 2 tablets daily"], labeled=["Take 1000 tablets daily"])
    assert len(selection.picks) == 5
    assert min(indices(selection)) >= 300
