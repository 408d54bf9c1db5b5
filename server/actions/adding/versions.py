"""Finds what a folder or a file is the next version of, and which of its units were edited."""

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from rapidfuzz import fuzz, process

from ...errors import Conflict
from ...store.imports import Import
from ...store.incoming import Outline
from .folders import Folder
from .report import UnitChanges

LIKENESS = 60
"""An edited source has at least this percentage in common with what it was."""
NEIGHBOURS = 100
"""It is looked for among this many of the units that went, on each side of its place."""
_COMPARED_CHARACTERS = 1000


def earlier_folder(folder: Folder, files: Sequence[Import], *, is_told_so: bool) -> tuple[Folder, str | None, str]:
    """The folder as the project sees it, the location that it was last added from, and the paths that it answers for.

    A folder is the same one if it lies in the same place, or if it has the same files. One inside an added folder is
    that part of it.
    """
    sizes = Counter(file.folder for file in files if file.folder)
    for location in sorted(sizes, key=len, reverse=True):
        if f"{folder.location}/".startswith(f"{location}/"):
            part = f"{folder.location}/"[len(location) + 1 :]
            paths = {part + name: path for name, path in folder.files.items()}
            return (
                replace(folder, location=location, files=paths, filtered={part + n for n in folder.filtered}),
                location,
                part,
            )
    shared = Counter(file.folder for file in files if file.folder and file.name in folder.files)
    if not shared:
        return folder, None, ""
    [(location, count)] = shared.most_common(1)
    if is_told_so or location.rpartition("/")[2] == folder.name or 2 * count >= sizes[location]:
        return folder, location, ""
    example = next(file.name for file in files if file.folder == location and file.name in folder.files)
    raise Conflict(
        f"{folder.name} has {example}, as does the folder {location.rpartition('/')[2]}, but few of its other files. "
        "If it is that folder's next version, add it with replace. If not, rename the file or exclude it."
    )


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
