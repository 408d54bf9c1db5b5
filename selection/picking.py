"""One selection from start to end: hold back junk, shortlist, rank, and spend the budget."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import cast

import numpy as np
from numpy.typing import NDArray

from .budget import Budget
from .documents import Needs
from .duplicates import NearDuplicates
from .errors import SelectionError
from .junk import junk_reason
from .pool import Pool
from .ranking import Ranking
from .registry import find_strategy
from .results import Pick, Selection
from .settings import SelectionSettings
from .shortlist import shortlist
from .signals import Signals
from .spending import Reached, spend
from .words import count_words


def select(
    pool: Sequence[str],
    budget: Budget,
    settings: SelectionSettings,
    signals: Signals | None,
    *,
    labeled: Sequence[str] = (),
    labeled_targets: Sequence[str | None] | None = None,
    aim: Sequence[str] = (),
    references: Sequence[str] | None = None,
    seed: int = 0,
    fill: bool = False,
    round: int = 1,
) -> Selection:
    """Pick the longest prefix of the strategy's ranking that fits the budget.

    `labeled` holds the sources that are translated, or out for translation, and `labeled_targets` their translations.
    `aim` is a sample of the text that the user really wants translated. `references`, one for each segment, reach the
    two oracles and no other strategy.
    With `fill`, the room that the prefix leaves goes to the best segments that still fit.
    """
    strategy = find_strategy(settings.strategy)
    if strategy.needs_references and (references is None or len(references) != len(pool) or not all(references)):
        raise SelectionError(
            f"{settings.strategy} needs a reference translation of every segment, so it is for simulations. "
            "Give a pool with targets, or choose another strategy."
        )
    if signals is None and strategy.needs_model:
        raise SelectionError(
            f"{settings.strategy} needs a model. Give it a model's signals, or choose another strategy."
        )
    signals = cast(Signals, signals)
    targets = [None] * len(labeled) if labeled_targets is None else labeled_targets
    aim = [text for text in aim if text.strip()]
    whole = Pool(pool, _costs(pool), labeled, aim, signals, settings, seed, targets, round, budget)
    held_back: defaultdict[str, list[int]] = defaultdict(list)
    indices = _without_junk(whole, held_back)
    if not len(indices) or not budget.allows(1, 1):
        return Selection([], dict(held_back))

    def rank(part: Pool, at: NDArray[np.intp]) -> Ranking:
        answers = [[references[i] for i in at]] if strategy.needs_references and references else []
        return _checked(strategy.load()(part, *answers), part)

    clean = whole.subset(indices)
    bare = replace(clean, labeled=(), labeled_targets=(), aim=())
    duplicates = NearDuplicates(labeled) if settings.hold_back_junk else None
    listed = shortlist(clean, strategy, budget, duplicates, lambda chunk: rank(bare.subset(chunk), indices[chunk]))
    candidates, indices = clean.subset(listed), indices[listed]
    wanted_lengths = None
    if strategy.matches_lengths if settings.match_lengths is None else settings.match_lengths:
        wanted_lengths = candidates.words if clean.aim else clean.words
    reached = spend(budget, candidates, rank(candidates, indices), duplicates, wanted_lengths, fill)
    return _selection(reached, indices, held_back)


def select_for_documents(
    pool: Sequence[str], budget: Budget, settings: SelectionSettings, needs: Needs, labeled: Sequence[str] = ()
) -> Selection:
    """Fill the budget with the segments that remove the most error from the documents for their cost.

    A near-duplicate of a translated segment is judged by its error like any other. One of a pick waits, since the
    pick's translation may serve it.
    """
    from .strategies.document_value import DocumentValue  # SciPy is slow to import.

    whole = Pool(pool, _costs(pool), labeled, (), cast(Signals, None), settings, 0)
    held_back: defaultdict[str, list[int]] = defaultdict(list)
    indices = _without_junk(whole, held_back)
    if not len(indices):
        return Selection([], dict(held_back))
    clean, duplicates = whole.subset(indices), NearDuplicates(()) if settings.hold_back_junk else None
    ranking = DocumentValue(clean.texts, clean.words, labeled, needs, indices)
    return _selection(spend(budget, clean, ranking, duplicates, None, fill=True), indices, held_back)


def _selection(
    reached: Iterable[Reached], indices: NDArray[np.intp], held_back: defaultdict[str, list[int]]
) -> Selection:
    picks: list[Pick] = []
    for position, score, reason in reached:
        if reason:
            held_back[reason].append(int(indices[position]))
        else:
            picks.append(Pick(int(indices[position]), len(picks) + 1, score))
    return Selection(picks, {reason: sorted(held) for reason, held in held_back.items()}, len(indices))


def _costs(texts: Sequence[str]) -> NDArray[np.intp]:
    return np.fromiter(map(count_words, texts), dtype=np.intp, count=len(texts))


def _without_junk(pool: Pool, held_back: defaultdict[str, list[int]]) -> NDArray[np.intp]:
    keep = np.ones(len(pool), dtype=bool)
    if pool.settings.hold_back_junk:
        for index, (text, words) in enumerate(zip(pool.texts, pool.words.tolist(), strict=True)):
            if reason := junk_reason(text, words, pool.settings.max_segment_words):
                held_back[reason].append(index)
                keep[index] = False
    return np.flatnonzero(keep)


def _checked(result: object, pool: Pool) -> Ranking:
    name = pool.settings.strategy
    if not isinstance(result, Ranking) or result.scores.shape != (len(pool),):
        raise SelectionError(f"The strategy {name} must return a Ranking with one score for each of pool.texts.")
    if not np.isfinite(result.scores).all():
        text = pool.texts[int(np.isfinite(result.scores).argmin())]
        raise SelectionError(
            f"The strategy {name} gave {text[:60]!r} a score that is not a finite number. "
            "Check that the model still translates, or choose another strategy."
        )
    return result
