"""What a batch holds besides the strategy's picks, so that every text of a file can be reached."""

from collections.abc import Callable, Iterable, Sequence

from ....selection import Budget, Selection
from ....selection.duplicates import LIKE_LABELED, LIKE_PICK
from ....selection.junk import TOO_LONG
from ...store import priorities, segments, units
from ...store.database import Database
from ...store.projects import Project
from ...text import has_letters
from . import budget, planning

Allows = Callable[[int, int], bool]
"""Whether a batch may have this many sentences and words."""


def for_people_only(db: Database, project: Project, offered: Sequence[int], size: Budget) -> list[int]:
    """Those of the offered segments that a file for people only needs, as far as they fit."""
    if not (needed := priorities.free_for_people_only(db, project.id)):
        return []
    free = set(offered)
    return _fitting(db, with_letters(db, [each for each in needed if each in free]), size.allows)


def people_only_can_use_the_rest(db: Database, project: Project, offered: Sequence[int], batch: Sequence[int]) -> bool:
    """Whether a batch begins with such a file's segments, and the budget covers one more in a later batch."""
    needed = set(for_people_only(db, project, offered, Budget()))
    if needed.isdisjoint(batch) or needed.issubset(batch):
        return False
    shortest = min(segments.by_id(db, each).words for each in needed.difference(batch))
    words = sum(segments.by_id(db, each).words for each in batch)
    return budget.ledger(db, project).allows(len(batch) + 1, words + shortest)


def with_letters(db: Database, segment_ids: Iterable[int]) -> list[int]:
    return [each for each in segment_ids if has_letters(segments.by_id(db, each).text)]


def completed(
    db: Database, project: Project, first: Sequence[int], selection: Selection, ids: list[int], allows: Allows
) -> dict[int, float | None]:
    """The segments to order, each with its score. To a strategy, a plural form or another context is only a repeat.

    A plural entry is finished only when all its forms are, so they go out together.
    """
    scores = {ids[pick.index]: pick.score for pick in selection.picks}
    wanted = [*first, *scores, *leftovers(db, project, selection, ids)]
    with_forms = (each for segment_id in wanted for each in (segment_id, *units.other_forms(db, segment_id)))
    return {each: scores.get(each) for each in _fitting(db, with_forms, allows)}


def leftovers(db: Database, project: Project, selection: Selection, ids: Sequence[int]) -> list[int]:
    """What was held back, and may take the room that the picks leave.

    A document's near-duplicates always may. Other near-duplicates and over-long segments may once nothing else is
    left, unless the lead has said that only the model matters.
    """

    def held_as(*reasons: str) -> list[int]:
        return sorted(ids[index] for reason in reasons for index in selection.held_back.get(reason, ()))

    repeats = held_as(LIKE_PICK, LIKE_LABELED)
    has_run_out = len(selection.picks) + sum(map(len, selection.held_back.values())) == len(ids)
    if not has_run_out or planning.chosen_goal(project) == "model":
        return sorted(units.wanted_whole(db, repeats))
    return repeats + ([] if "max_segment_words" in project.overrides else with_letters(db, held_as(TOO_LONG)))


def _fitting(db: Database, segment_ids: Iterable[int], allows: Allows) -> list[int]:
    taken: dict[int, int] = {}
    words = 0
    for segment_id in segment_ids:
        if not allows(len(taken) + 1, words + 1):
            break
        if segment_id not in taken and allows(len(taken) + 1, words + (cost := segments.by_id(db, segment_id).words)):
            taken[segment_id], words = cost, words + cost
    return list(taken)
