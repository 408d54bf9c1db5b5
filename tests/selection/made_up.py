"""Made-up pools, and a model whose every answer is a fixed function of the text."""

import random
from collections import defaultdict
from zlib import crc32

import numpy as np

from riffle.selection import Budget, SelectionSettings, select

WORDS = [first + second for first in ("ba", "ke", "mi", "no", "pu", "ri", "sa", "tu") for second in "dglmnrst"]


def sentences(count, seed=0, lengths=(1, 9), words=WORDS):
    """Distinct sentences. Words early in the list are the common ones."""
    rng = random.Random(seed)
    weights = [1 / rank for rank in range(1, len(words) + 1)]
    found = {}
    while len(found) < count:
        found[" ".join(rng.choices(words, weights, k=rng.randint(*lengths)))] = None
    return list(found)


def _rng(*parts):
    return np.random.default_rng(crc32(repr(parts).encode()))


class MadeUpModel:
    def __init__(self, vectors=None):
        self.vectors = vectors or {}
        self.asked = defaultdict(set)

    def distributions(self, text, *dropout):
        """The next-token probabilities at each step of a decode."""
        return _rng(text, *dropout).dirichlet(np.ones(6), size=len(text.split()) + 1)

    def drafts(self, texts):
        self.asked["decode"].update(texts)
        return [text[::-1] for text in texts]

    def statistic(self, name, texts):
        self.asked["decode"].update(texts)
        return np.array([_summaries(self.distributions(text))[name] for text in texts])

    def dropout_drafts(self, texts, passes, seed):
        self.asked["decode"].update(texts)
        return [[_disturbed(text, seed, number) for number in range(passes)] for text in texts]

    def dropout_entropy(self, texts, passes, seed):
        self.asked["decode"].update(texts)
        decodes = [[self.distributions(text, seed, number) for number in range(passes)] for text in texts]
        return np.array([[_summaries(steps)["mean_entropy"] for steps in row] for row in decodes])

    def embeddings(self, texts):
        self.asked["embed"].update(texts)
        rows = [self.vectors[text] if text in self.vectors else 3 + _rng(text).normal(size=8) for text in texts]
        return np.array(rows, dtype=np.float32)


def _summaries(steps):
    ordered = np.sort(steps)
    entropy = -(steps * np.log(steps)).sum(axis=1)
    return {
        "mean_p1": ordered[:, -1].mean(),
        "mean_margin": (ordered[:, -1] - ordered[:, -2]).mean(),
        "mean_entropy": entropy.mean(),
        "total_entropy": entropy.sum(),
    }


def _disturbed(text, *dropout):
    """Some of the text's distinct words, at times in another order."""
    rng = _rng(text, *dropout)
    words = [word for word in dict.fromkeys(text.split()) if rng.random() < 0.8]
    return " ".join(rng.permutation(words) if rng.random() < 0.3 else words)


def run(strategy, pool, *, count=None, words=None, model=None, labeled=(), aim=(), references=None, seed=0, **settings):
    return select(
        pool,
        Budget(count, words),
        SelectionSettings(strategy=strategy, **settings),
        model or MadeUpModel(),
        labeled=labeled,
        aim=aim,
        references=[f"{text[::-1][::2]} {text}" for text in pool] if references is None else references,
        seed=seed,
    )


def formula(strategy, pool, **options):
    """The strategy's ranking with nothing held back or matched."""
    return run(strategy, pool, hold_back_junk=False, match_lengths=False, **options)


def indices(selection):
    return [pick.index for pick in selection.picks]


def scores(selection):
    return [pick.score for pick in selection.picks]


def texts(selection, pool):
    return [pool[pick.index] for pick in selection.picks]
