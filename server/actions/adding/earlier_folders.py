"""Finds what a folder is the next version of: an added folder, a part of one, several, or files added alone."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import NamedTuple

from ...errors import Conflict
from ...store.database import Database
from ...store.imports import Import
from . import earlier_files
from .folders import Folder
from .likeness import are_versions

MOST_GUESSES = 5
SAMPLE_FILES = 20


@dataclass
class Earlier:
    folder: Folder
    """The folder under the paths that the project gives its files."""
    files: dict[str, Import] = field(default_factory=dict)
    """The imports that it answers for, by those paths."""
    superseded: list[tuple[str, Import]] = field(default_factory=list)
    """Further imports for the same paths."""
    moved_from: str | None = None
    is_doubtful: bool = False
    """Whether only its name speaks for it."""

    def add(self, name: str, file: Import) -> None:
        """Of several for one path, a folder's file is the previous version, or else the newest."""
        if other := self.files.get(name):
            older, file = sorted((other, file), key=lambda each: (bool(each.folder), each.id))
            self.superseded.append((name, older))
        self.files[name] = file


class _Overlay(NamedTuple):
    """A way to lay a folder over an added one: its paths from `new` on are that one's from `old` on."""

    location: str
    old: str
    new: str


def find(db: Database, folder: Folder, files: Sequence[Import], *, is_told_so: bool) -> Earlier:
    earlier = _by_place(folder, files)
    if not any(file.folder for file in earlier.files.values()) and earlier.folder.location == folder.location:
        placed, earlier = earlier, _by_content(db, folder, files, is_told_so)
        for name, file in [*placed.files.items(), *placed.superseded] if earlier.folder.files == folder.files else []:
            earlier.add(name, file)
    taken = {file.id for _, file in [*earlier.files.items(), *earlier.superseded]}
    others = [file for file in files if file.id not in taken]
    new = {name: path for name, path in earlier.folder.files.items() if name not in earlier.files}
    found = earlier_files.found_in(db, [file for file in others if not file.folder], new)
    for name, file in found:
        earlier.add(name, file)
    taken = {file.id for _, file in found}
    for file in reversed(others):
        if file.folder and file.name in new:
            raise Conflict(
                f"{folder.name} has {file.name}, as does the folder {file.folder.rpartition('/')[2]}, but the two "
                "differ too much to be taken for one. If it is that folder's next version, add it with --replace. "
                "If not, add a folder that holds both, or rename or exclude the file."
            )
        if is_told_so and file.name in new and file.name not in earlier.files and file.id not in taken:
            earlier.add(file.name, file)
    return earlier


def _by_place(folder: Folder, files: Sequence[Import]) -> Earlier:
    """A folder answers for every import that was read from inside it. Inside an added one, it is a part of that."""
    if folder.is_zip:
        return Earlier(folder)
    inside = folder.location.rstrip("/") + "/"
    root = earlier_files.folder_around(files, inside) or folder.location
    start = len(root.rstrip("/")) + 1
    earlier = Earlier(folder.moved(root, "", inside[start:]))
    for file in files:
        if file.place and file.place.startswith(inside):
            earlier.add(file.place[start:], file)
    return earlier


def _by_content(db: Database, folder: Folder, files: Sequence[Import], is_told_so: bool) -> Earlier:
    """A folder from elsewhere is an added one if it has that one's name or half its paths, and half their text."""
    counts = Counter(_overlays(folder, files))
    ranked = sorted(counts, key=lambda each: (-counts[each], len(each.old + each.new)))
    for overlay in ranked[:MOST_GUESSES]:
        earlier = _laid_over(folder, files, overlay)
        old_name, new_name = (
            PurePosixPath(*parts).name for parts in ((overlay.location, overlay.old), (folder.location, overlay.new))
        )
        is_whole = len(earlier.files) == sum(file.folder == overlay.location for file in files)
        if old_name == new_name or (is_whole and (is_told_so or 2 * counts[overlay] >= len(earlier.files))):
            pairs = [(file, path) for name, file in earlier.files.items() if (path := earlier.folder.files.get(name))]
            if are_versions(db, pairs[:: len(pairs) // SAMPLE_FILES + 1]):
                return earlier
    plain = [overlay for overlay in ranked if not overlay.old and not overlay.new]
    if any(file.folder == folder.location for file in files):  # A zip's name is all the place that it has.
        earlier = _laid_over(folder, files, _Overlay(folder.location, "", ""))
        earlier.is_doubtful = not is_told_so
        return earlier
    return _laid_over(folder, files, plain[0]) if is_told_so and plain else Earlier(folder)


def _overlays(folder: Folder, files: Sequence[Import]) -> Iterator[_Overlay]:
    """One for each pair of paths of which one is the end of the other."""
    locations: defaultdict[str, list[str]] = defaultdict(list)
    for file in files:
        if file.folder:
            locations[file.name].append(file.folder)
            yield from (_Overlay(file.folder, old, "") for old, end in _cuts(file.name) if old and end in folder.files)
    for name in folder.files:
        yield from (_Overlay(location, "", new) for new, end in _cuts(name) for location in locations.get(end, ()))


def _cuts(name: str) -> Iterator[tuple[str, str]]:
    starts = [0, *(at + 1 for at, character in enumerate(name) if character == "/")]
    return ((name[:start], name[start:]) for start in starts)


def _laid_over(folder: Folder, files: Sequence[Import], overlay: _Overlay) -> Earlier:
    location, old, new = overlay
    if old:
        folder = folder.moved(location, "", old)
    elif new and folder.is_zip and all(name.startswith(new) for name in folder.files):
        folder, new = folder.moved(PurePosixPath(new).name, new, ""), ""  # Zipping put its name before every path.
    known = {new + file.name: file for file in files if file.folder == location and file.name.startswith(old)}
    return Earlier(folder, known, moved_from=None if new or location == folder.location else location)
