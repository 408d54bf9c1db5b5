"""Counts the units that a next version adds, edits and removes."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence

from rapidfuzz import fuzz, process

from ...store.incoming import Outline
from .report import UnitChanges

LIKENESS = 60
"""An edited source has at least this percentage in common with what it was."""
NEIGHBOURS = 100
"""It is looked for among this many of the units that went, on each side of its place."""
_COMPARED_CHARACTERS = 1000


def unit_changes(added: Sequence[Outline], removed: Sequence[Outline]) -> UnitChanges:
    """An added unit is an edit of a removed one if the two have a key of their own, or much of their text,
    in common."""
    old_keys, new_keys = (Counter(map(_key, side)) for side in (removed, added))
    keyed = {key for key in new_keys if key and old_keys[key] == new_keys[key] == 1}
    old, new = (
        [unit.text[:_COMPARED_CHARACTERS] for unit in side if _key(unit) not in keyed] for side in (removed, added)
    )
    unmatched = list(range(len(old)))
    for at, text in enumerate(new):
        middle = bisect(unmatched, at * len(old) // len(new))
        near = {place: old[place] for place in unmatched[max(0, middle - NEIGHBOURS) : middle + NEIGHBOURS]}
        if match := process.extractOne(text, near, scorer=fuzz.ratio, score_cutoff=LIKENESS):
            del unmatched[bisect(unmatched, match[2]) - 1]
    changed = len(removed) - len(unmatched)
    return UnitChanges(new=len(added) - changed, changed=changed, gone=len(unmatched))


def _key(unit: Outline) -> str | None:
    """A running number, or a PO file's `main.c:7`, passes to another unit when lines move, so it is no key."""
    return None if not unit.unit_id or unit.unit_id.rpartition(":")[2].isdecimal() else unit.unit_id
