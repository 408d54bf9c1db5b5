"""The part of a batch that is drawn at random and held out, in a project that has no dev set of its own."""

import math
import random
from collections.abc import Sequence

from ....selection import Budget, SelectionSettings, select
from ...store import held_out, rounds, segments, units
from ...store.database import Database
from ...store.projects import Project
from .. import held_out_sizes as sizes
from . import budget, planning

DRAWN_FROM = 10 * sizes.MOST
"""Enough to fill the part, even if most of a pool is junk."""


def draw(db: Database, project: Project, ids: Sequence[int], pool: Sequence[str], size: Budget) -> list[int]:
    """Those of the offered segments that a batch of this size holds out, each with its other plural forms."""
    if not held_out.is_used(db, project):
        return []
    held = len(held_out.ids(db, project.id))
    if held and _is_last(db, project, size):
        return []
    share = sizes.LATER_SHARE if held else sizes.FIRST_SHARE
    most = max(sizes.MOST - held, sizes.MOST_REPLACED)
    sentences = math.floor(share * min(len(pool), size.sentences or len(pool)))
    part = Budget(min(most, sentences), size.words and math.floor(share * size.words))
    if not part.allows(1, 1):
        return []
    seed = project.seed_for("random part", held, len(pool))
    sample = random.Random(seed).sample(range(len(pool)), min(len(pool), DRAWN_FROM))
    sample = [at for at in sample if not segments.any_trained(db, [ids[at]])]
    settings = project.settings.only(SelectionSettings).model_copy(update={"strategy": "random"})
    picks = select([pool[at] for at in sample], part, settings, None, seed=seed).picks if sample else []
    drawn: dict[int, int] = {}
    for segment_id in (ids[sample[pick.index]] for pick in picks):
        forms = {each: segments.by_id(db, each).words for each in (segment_id, *units.other_forms(db, segment_id))}
        if part.allows(len(drawn | forms), sum((drawn | forms).values())):
            drawn |= forms
    return list(drawn)


def _is_last(db: Database, project: Project, size: Budget) -> bool:
    """No later round would be measured on it, and the last picks are those that mend the most."""
    most_rounds, round = project.settings.rounds, rounds.latest(db, project.id)
    if most_rounds and round and round.number >= most_rounds:
        return True
    spending, free = planning.progress(db, project), segments.size(db, project.id, "pool", "free")
    if planning.sizes_from_budget(project) and spending.is_last:
        return True
    words = budget.smallest(size.words, size.sentences and size.sentences * free.words // free.segments) or 0
    return spending.total - spending.used - words <= sizes.NEARLY_NOTHING * spending.total
