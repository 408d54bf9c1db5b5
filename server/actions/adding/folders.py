"""Which files of a folder, or of a zipped one, are added."""

import os
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

from ....integration.formats import readable
from ....integration.formats.errors import naming
from ....integration.formats.files import is_unicode, opening_archive
from ...errors import RiffleError
from ...workspace import Workspace
from .report import FileLeftOut

MOST_FILES = 100_000
NOT_INCLUDED = "not included"


@dataclass
class Folder:
    location: str
    """Its whole path, or for a zip its name."""
    files: dict[str, Path] = field(default_factory=dict)
    """By their paths within it."""
    left_out: list[FileLeftOut] = field(default_factory=list)
    filtered: set[str] = field(default_factory=set)
    """The files that a pattern left out. They are still there, so they do not count as gone."""
    stand_ins: dict[str, str] = field(default_factory=dict)
    """For a path that the project's language has no file at, the path of the file that is read in its place."""
    translations: dict[str, Path] = field(default_factory=dict)
    """Files that are not added themselves, but may hold the translations of an app's messages."""
    part: str = ""
    """How its paths start, if it is only a part of an added folder."""
    is_zip: bool = False

    @property
    def name(self) -> str:
        return self.location.rpartition("/")[2]

    def leaves_out(self, name: str) -> bool:
        return name in self.filtered or any(f"{each}/" in self.filtered for each in PurePosixPath(name).parents)

    def moved(self, location: str, old: str, new: str) -> "Folder":
        """The same files in another location, with `new` for `old` at the start of each path."""

        def renamed(name: str) -> str:
            return new + name.removeprefix(old)

        return replace(
            self,
            location=location,
            files={renamed(name): path for name, path in self.files.items()},
            translations={renamed(name): path for name, path in self.translations.items()},
            part=renamed(self.part),
            filtered={renamed(name) for name in self.filtered if name.startswith(old)},
            stand_ins={renamed(name): renamed(other) for name, other in self.stand_ins.items()},
        )


def is_folder(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() == ".zip"


@contextmanager
def opened(workspace: Workspace, path: Path, include: Sequence[str], exclude: Sequence[str]) -> Iterator[Folder]:
    if path.is_dir():
        yield _listed(workspace, path.resolve(), path.resolve().as_posix(), include, exclude)
        return
    with TemporaryDirectory(dir=workspace.folder("scratch")) as scratch:
        with naming(path), opening_archive(path) as archive:
            _check_count(path.name, len(archive.infolist()))
            for member in archive.infolist():
                member.filename = member.filename.replace("\\", "/")  # as some Windows tools write them
                archive.extract(member, scratch)
        # Zipping a folder puts its own name before every path, and names the zip after it.
        shown = [each for each in Path(scratch).iterdir() if not _is_hidden(each.name)]
        is_wrapped = len(shown) == 1 and shown[0].is_dir() and path.stem.startswith(shown[0].name)
        root, name = (shown[0], shown[0].name) if is_wrapped else (Path(scratch), path.stem)
        yield replace(_listed(workspace, root, name, include, exclude), is_zip=True)


def _listed(workspace: Workspace, root: Path, location: str, include: Sequence[str], exclude: Sequence[str]) -> Folder:
    folder = Folder(location)

    def refuse(error: OSError) -> None:
        raise RiffleError(f"{error.filename} cannot be read: {error.strerror}. Check its permissions.")

    for parent, inner, names in os.walk(root, onerror=refuse):
        _check_count(folder.name, len(folder.files) + len(folder.left_out))
        for path in [Path(parent, name) for name in sorted([*inner, *names])]:
            name = unicodedata.normalize("NFC", path.relative_to(root).as_posix())
            if not is_unicode(name) or not name.isprintable():
                raise RiffleError(f"The name {name!a} has control characters or is not UTF-8. Rename it.")
            reason = _unfit(workspace, path) or _filtered(name, path.is_dir(), include, exclude)
            if reason and path.is_dir():
                inner.remove(path.name)
                name += "/"
            if reason:
                folder.left_out.append(FileLeftOut(path=name, reason=reason))
                folder.filtered.add(name)
                if reason == NOT_INCLUDED:
                    folder.translations[name] = path
            elif not path.is_dir():
                folder.files[name] = path
    folder.files = dict(sorted(folder.files.items()))
    return folder


def _unfit(workspace: Workspace, path: Path) -> str | None:
    if _is_hidden(path.name):
        return "hidden"
    if path.is_dir():
        return "Riffle's workspace" if path == workspace.home else "a link to a folder" if path.is_symlink() else None
    if path.suffix.lower() not in readable():
        return "its extension names no format"
    return None if path.is_file() else "a broken link, or not a plain file"


def _is_hidden(name: str) -> bool:
    # Office marks an open document with a file that starts with ~$, and macOS adds a folder to each zip.
    return name.startswith((".", "~$")) or name == "__MACOSX"


def _filtered(name: str, is_dir: bool, include: Sequence[str], exclude: Sequence[str]) -> str | None:
    if any(_matches(name, pattern) for pattern in exclude):
        return "excluded"
    return NOT_INCLUDED if include and not is_dir and not any(_matches(name, each) for each in include) else None


def _matches(name: str, pattern: str) -> bool:
    """A pattern fits a file's path, its bare name, or one of its folders. `*` also passes over slashes."""
    path, pattern = PurePosixPath(name.casefold()), pattern.casefold().replace("\\", "/").removeprefix("./").rstrip("/")
    forms = (str(path), *map(str, path.parents[:-1]), *path.parts)
    return any(fnmatchcase(form, each) for form in forms for each in (pattern, pattern.replace("**/", "")))


def _check_count(name: str, count: int) -> None:
    if count > MOST_FILES:
        raise RiffleError(f"{name} has over {MOST_FILES:,} files. Add a folder inside it, or exclude some.")
