"""Picks for documents, against a plain greedy that works out the error left after every possible pick."""

from dataclasses import replace

import numpy as np
import pytest

from riffle.selection import Budget, SelectionSettings, count_words, select
from riffle.selection.documents import WEIGHTS, Needs
from riffle.selection.picking import select_for_documents
from riffle.selection.strategies.ngrams import ngrams
from tests.selection.made_up import sentences
from tests.selection.test_coverage import assert_greedy


def pick(pool, errors, budget, spent=0.0, labeled=(), weights=WEIGHTS, **settings):
    needs = Needs(errors, list(map(count_words, pool)), spent, weights)
    return select_for_documents(pool, budget, SelectionSettings(**settings), needs, labeled)


def texts(pool, selection):
    return [pool[each.index] for each in selection.picks]


@pytest.mark.parametrize("spent", [0, 0.5, 0.9])
def test_each_pick_removes_the_most_error_for_its_words(spent):
    pool, labeled = sentences(25, seed=1), sentences(4, seed=9)
    errors = np.random.default_rng(0).uniform(0, 30, len(pool))

    def size(term):
        return len(term) * (WEIGHTS.pair_worth if " " in term else 1)

    def unknown(text, taught):
        fixed = WEIGHTS.unteachable
        times = {term: sum(term in ngrams(each, 2) for each in taught) for term in ngrams(text, 2)}
        return sum(size(term) * (fixed + WEIGHTS.decay**count) for term, count in times.items())

    def error(at, picked):
        return errors[at] * unknown(pool[at], [*labeled, *(pool[i] for i in picked)]) / unknown(pool[at], labeled)

    def gain(picked, i):
        rest, words = set(range(len(pool))) - {*picked, i}, count_words(pool[i])
        taught = sum(error(at, picked) - error(at, [*picked, i]) for at in rest)
        return (error(i, picked) + WEIGHTS.teaching(spent) * words / (words + WEIGHTS.short_words) * taught) / words

    assert_greedy(pick(pool, errors, Budget(5), spent, labeled, hold_back_junk=False), gain, len(pool))


def test_early_rounds_teach_and_late_ones_mend():
    pool = ["zebra quartz", "save file", "save file now", "save file later"]
    errors, weights = [10, 5, 5, 5], replace(WEIGHTS, teaching_at_first=6, teaching_at_last=0.5)
    assert texts(pool, pick(pool, errors, Budget(1), 0, weights=weights)) == ["save file"]
    assert texts(pool, pick(pool, errors, Budget(1), 0.8, weights=weights)) == ["zebra quartz"]


def test_a_near_duplicate_waits_for_a_pick_but_not_for_a_translation():
    pool = ["Try again", "Try Again", "Close"]
    assert texts(pool, pick(pool, [9, 8, 1], Budget(2))) == ["Try again", "Close"]
    assert texts(pool[1:], pick(pool[1:], [8, 1], Budget(1), labeled=["Try again"])) == ["Try Again"]


def test_filling_skips_what_no_longer_fits():
    pool, longest = ["a b c d e", "f g h i", "j k"], SelectionSettings(strategy="longest")
    assert texts(pool, select(pool, Budget(words=7), longest, None)) == ["a b c d e"]
    assert texts(pool, select(pool, Budget(words=7), longest, None, fill=True)) == ["a b c d e", "j k"]
    assert texts(pool, pick(pool, [50, 30, 1], Budget(words=7))) == ["a b c d e", "j k"]
