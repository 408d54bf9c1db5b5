"""Each strategy that ranks once, against a slow and direct reading of its formula."""

from itertools import pairwise, permutations
from math import exp, log
from statistics import fmean

import pytest
from sacrebleu import sentence_chrf

from riffle.selection import SelectionError
from riffle.selection.settings import PAPER
from riffle.selection.strategies.dropout import mean_meteor
from tests.selection.made_up import MadeUpModel, formula, indices, run, scores, sentences

POOL = sentences(60)
LABELED = sentences(6, seed=1)
MODEL = MadeUpModel()


def entropies(text, *dropout):
    return [-sum(p * log(p) for p in step) for step in MODEL.distributions(text, *dropout)]


def top_two(text):
    return [sorted(step, reverse=True)[:2] for step in MODEL.distributions(text)]


def meteor(reference, hypothesis):
    """Banerjee and Lavie's, with alpha 0.9, beta 3 and gamma 0.5, for outputs in which no word repeats."""
    reference, hypothesis = reference.split(), hypothesis.split()
    matches = [(i, reference.index(word)) for i, word in enumerate(hypothesis) if word in reference]
    if not matches:
        return 0
    precision, recall = len(matches) / len(hypothesis), len(matches) / len(reference)
    chunks = 1 + sum(after != (i + 1, j + 1) for (i, j), after in pairwise(matches))
    return precision * recall / (0.9 * precision + 0.1 * recall) * (1 - 0.5 * (chunks / len(matches)) ** 3)


def lexical_similarity(text):
    return fmean(meteor(a, b) for a, b in permutations(MODEL.dropout_drafts([text], 10, 7)[0], 2))


def delfy(pool, labeled, decay_labeled, decay_ranked):
    def count(word, texts):
        return sum(text.split().count(word) for text in texts)

    total = sum(log(1 + count(word, pool)) for word in set(" ".join(pool).split()))

    def worth(word):
        return log(1 + count(word, pool)) / total * exp(-decay_labeled * count(word, labeled))

    by_lf = sorted(pool, key=lambda text: -fmean(map(worth, text.split())))
    return [
        fmean(worth(word) * exp(-decay_ranked * count(word, by_lf[: by_lf.index(text)])) for word in text.split())
        for text in pool
    ]


def order_of(values, first):
    return sorted(range(len(values)), key=lambda i: (values[i] if first == "lowest" else -values[i], i))


def assert_ranks(selection, values, first):
    order = order_of(values, first)
    assert indices(selection) == order
    assert scores(selection) == pytest.approx([values[i] for i in order], rel=1e-9, abs=0)


FORMULAS = {
    "longest": ("highest", lambda text: len(text.split())),
    "shortest": ("lowest", lambda text: len(text.split())),
    "token-probability": ("lowest", lambda text: fmean(p1 for p1, _ in top_two(text))),
    "least-confidence": ("lowest", lambda text: fmean(p1 for p1, _ in top_two(text))),
    "margin": ("lowest", lambda text: fmean(p1 - p2 for p1, p2 in top_two(text))),
    "token-entropy": ("highest", lambda text: fmean(entropies(text))),
    "total-entropy": ("highest", lambda text: sum(entropies(text))),
    "bald": ("highest", lambda text: fmean(entropies(text)) - fmean(fmean(entropies(text, 7, k)) for k in range(10))),
}


@pytest.mark.parametrize("name", FORMULAS)
def test_a_paper_strategy_ranks_by_its_formula_under_the_default_settings(name):
    first, measure = FORMULAS[name]
    assert_ranks(run(name, POOL, seed=7), [measure(text) for text in POOL], first)


def test_lexical_similarity_is_the_mean_meteor_between_different_decodes():
    selection = run("lexical-similarity", POOL, seed=7)
    assert len(selection.picks) == len(POOL)
    assert scores(selection) == pytest.approx([lexical_similarity(POOL[i]) for i in indices(selection)])
    assert scores(selection) == sorted(scores(selection))


@pytest.mark.parametrize(
    ("drafts", "expected"),
    [(["Haus"] * 10, 0.5), (["running", "runs"], 0), (["car", "auto"], 0), (["", ""], 0), (["你好"] * 2, 1 - 0.5 / 8)],
)
def test_meteor_matches_exact_words_only(drafts, expected):
    assert mean_meteor(drafts) == pytest.approx(expected)


@pytest.mark.parametrize(("decay_labeled", "decay_ranked"), [(1, 1), (0, 1), (0.3, 2), (1, 0)])
def test_delfy(decay_labeled, decay_ranked):
    decays = {"delfy_labeled_decay": decay_labeled, "delfy_ranked_decay": decay_ranked}
    expected = delfy(POOL, LABELED, decay_labeled, decay_ranked)
    assert_ranks(formula("delfy", POOL, labeled=LABELED, **decays), expected, "highest")


def test_delfy_on_a_case_worked_out_in_full():
    total = log(3) + log(2) + log(2)
    first = (log(3) + log(2)) / total / 2
    second = (log(3) / exp(1) + log(2) / exp(1)) / total / 2
    assert_ranks(run("delfy", ["a b", "a c"], labeled=["b"]), [second, first], "highest")


def test_the_paper_preset_has_delfy_ignore_the_labeled_set():
    assert_ranks(run("delfy", POOL, labeled=LABELED, **PAPER), delfy(POOL, [], 1, 1), "highest")


def test_te_delfy_sums_the_two_ranks():
    by_entropy = order_of([fmean(entropies(text)) for text in POOL], "highest")
    by_delfy = order_of(delfy(POOL, LABELED, 1, 1), "highest")
    sums = [by_entropy.index(i) + 1 + by_delfy.index(i) + 1 for i in range(len(POOL))]
    assert_ranks(formula("te-delfy", POOL, labeled=LABELED), sums, "lowest")


@pytest.mark.parametrize(("name", "first"), [("oracle-worst", "lowest"), ("oracle-best", "highest")])
def test_an_oracle_ranks_by_each_drafts_chrf_against_its_own_reference(name, first):
    references = [text[::-1] for text in sentences(60, seed=2)]
    pairs = zip(MODEL.drafts(POOL), references, strict=True)
    chrf = [sentence_chrf(draft, [reference], word_order=2).score for draft, reference in pairs]
    selection = run(name, ["123", *POOL], references=["123", *references])
    assert indices(selection) == [i + 1 for i in order_of(chrf, first)]
    assert scores(selection) == sorted(chrf, reverse=first == "highest")


@pytest.mark.parametrize("references", [[], ["eins"], ["eins", ""]])
def test_an_oracle_needs_every_reference(references):
    with pytest.raises(SelectionError, match="needs a reference translation of every segment"):
        run("oracle-best", ["one", "two"], references=references)


def test_random_gives_every_segment_the_same_chance_and_no_score():
    firsts = [run("random", POOL[:4], count=1, seed=seed).picks[0] for seed in range(400)]
    assert all(70 < sum(pick.index == i for pick in firsts) < 130 for i in range(4))
    assert {pick.score for pick in firsts} == {None}
