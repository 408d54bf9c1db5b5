"""Finds the import that a single file is the next version of, and the single imports that a folder has."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path, PurePosixPath

from ....integration.formats import ReadOptions
from ...errors import Conflict
from ...store import imports
from ...store.database import Database
from ...store.imports import Import
from .likeness import SAMPLE_UNITS, are_versions, sources_in


def namesake(files: Sequence[Import], name: str, place: str | None) -> Import | None:
    """The import that was read from this very place, or else the one of this name whose path ends most like it."""

    def nearness(file: Import) -> tuple[int, int]:
        ours, theirs = ((each or "").split("/")[-2::-1] for each in (place, file.place))
        return len(list(takewhile(bool, map(str.__eq__, ours, theirs)))), file.id

    return max(
        (file for file in files if file.name == name or (place and file.place == place)), key=nearness, default=None
    )


def replaced_by(db: Database, files: Sequence[Import], path: Path, place: str | None) -> Import | None:
    """What `--replace` means. A file that is new in an added folder replaces nothing."""
    if here := [file for file in files if place and file.place == place]:
        return here[-1]
    if folder_around(files, place):
        return None
    if ending := [file for file in files if "/" in file.name and (place or "").endswith(f"/{file.name}")]:
        return max(ending, key=lambda file: len(file.name))
    if found := namesake(files, path.name, place):
        return found
    found = imports.named(files, path.name)
    if found and "/" in found.name and not are_versions(db, [(found, path)]):
        raise Conflict(
            f"{path.name} has little text in common with {found.name}, the only file of that name. If it is that "
            "file's next version, put it in its place in the folder, and add the folder. If not, leave out --replace."
        )
    return found


def folder_around(files: Sequence[Import], place: str | None) -> str | None:
    """The innermost added folder that the place lies in."""
    around = [file.folder for file in files if file.folder and (place or "").startswith(f"{file.folder}/")]
    return max(around, key=len, default=None)


def found_in(db: Database, singles: Sequence[Import], paths: Mapping[str, Path]) -> list[tuple[str, Import]]:
    """Each single import that has the name and much of the text of one of the paths, with that path."""
    by_name: defaultdict[str, list[str]] = defaultdict(list)
    for name in paths:
        by_name[PurePosixPath(name).name].append(name)
    alike: defaultdict[tuple[str, ReadOptions], list[Import]] = defaultdict(list)
    for file in singles:
        alike[file.name, file.options].append(file)
    found = []
    for (bare_name, options), files in alike.items():
        holders: defaultdict[str, list[str]] = defaultdict(list)
        sizes = {}
        for name in by_name[bare_name]:
            sizes[name] = len(sources := sources_in(paths[name], options))
            for source in sources:
                holders[source].append(name)
        for file in files if holders else []:
            own = imports.sources(db, file.id, SAMPLE_UNITS)
            shared = Counter(name for source in own for name in holders.get(source, ()))
            shares = {name: count / (len(own) + sizes[name]) for name, count in shared.items()}
            best = max(shares, key=shares.__getitem__, default=None)
            if best and are_versions(db, [(file, paths[best])]):
                found.append((best, file))
    return found
