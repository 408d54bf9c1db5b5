"""Finds the file that holds a source file's translations, for a new import or for the next version of one.

`stored` is the workspace's folder of copies.
"""

from pathlib import Path, PurePosixPath

from ....integration.formats import ReadOptions
from ...store import copies
from ...store.imports import Import
from .folders import Folder
from .message_files import Paths, Target


def in_folder(stored: Path, folder: Folder, name: str | None, previous: Import | None) -> Target:
    """A target file that this add does not look at stays as it was."""
    known = previous.target_name if previous and previous.folder else None
    if previous and known and name not in folder.translations:
        if folder.leaves_out(known):
            return Target(known, copy_of(stored, previous))
        if not known.startswith(folder.part):
            return Target(known, latest_of(stored, previous))
    return Target(name, folder.translations.get(name or ""))


def latest_of(stored: Path, file: Import) -> Path | None:
    """The target file of an import: in its folder if it is there, or else as the workspace has it."""
    path = Path(file.folder or "", file.target_name or "")
    return path if path.is_absolute() and path.is_file() else copy_of(stored, file)


def copy_of(stored: Path, file: Import) -> Path | None:
    return path if (path := copies.target_of(stored, file)) and path.is_file() else None


def name_for(name: str, previous: Import | None, given: Path | None, options: ReadOptions) -> str | None:
    """For a file that is added alone."""
    if previous and previous.target_name:
        return previous.target_name
    if given and given.name != PurePosixPath(name).name:
        return str(PurePosixPath(name).with_name(given.name))
    return Paths([name], options).target_name(name)


def unread_warnings(place: str | None, options: ReadOptions) -> list[str]:
    """For a file that is added alone, although its target file lies where its format has it."""
    beside = "/".join(place.split("/")[-2:]) if place else ""
    name = Paths([beside], options).target_name(beside)
    if not (place and name and Path(place.removesuffix(beside), name).is_file()):
        return []
    return [
        f"The translations in {name} are not read, so they could be bought again. Add the folder that "
        "holds both files, or give that one as the second file, with --replace."
    ]
