"""Decides for each file of a folder whether it is added, and which earlier files are gone."""

from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ....integration.formats.errors import naming
from ....integration.formats.languages import closeness
from ...store import written_files
from ...store.copies import sha256_of
from ...store.database import Database
from ...store.imports import Import, Role
from ...store.projects import Project
from ..delivering.names import loses_sources
from .earlier_folders import Earlier
from .folders import Folder
from .likeness import has_only_keys
from .report import FileLeftOut


@dataclass
class Plan:
    previous: dict[str, Import | None] = field(default_factory=dict)
    """The paths to add, each with its previous version."""
    left_out: list[FileLeftOut] = field(default_factory=list)
    gone: list[Import] = field(default_factory=list)
    superseded: list[Import] = field(default_factory=list)
    """Imports that end although their path is still there, as another import is its previous version."""


def for_folder(db: Database, project: Project, role: Role, earlier: Earlier) -> Plan:
    folder, plan, staying = earlier.folder, Plan(), set()
    # A template and the catalogue that is made from it are versions of one file.
    absent = {_as_catalogue(name): name for name in earlier.files if name not in folder.files}
    for name, path in folder.files.items():
        old_name = name if name in earlier.files else absent.get(_as_catalogue(name), name)
        previous = earlier.files.get(old_name)
        if previous and _is_substitute(name, old_name, previous, folder) and folder.leaves_out(old_name):
            reason = f"{old_name} stands for it"
        elif role == "pool" and is_translation(db, project, path):
            reason = "a delivered translation, and not source text"
        elif role == "pool" and previous and has_only_keys(db, previous, path):
            reason = "it has keys where the source texts were; exclude it to read the catalogue in the source language"
        elif role == "pool" and not previous and earlier.files and written_files.checksum(db, path):
            reason = "Riffle wrote it"
        else:
            plan.previous[name], reason = previous, None
        if reason:
            plan.left_out.append(FileLeftOut(path=folder.stand_ins.get(name, name), reason=reason))
        staying.add(old_name)
    for name, file in earlier.files.items():
        stand_in = name.removesuffix(file.name) + file.read_from if file.folder and file.read_from else name
        if name not in staying and not folder.leaves_out(name) and not folder.leaves_out(stand_in):
            plan.gone.append(file)
    for name, file in earlier.superseded:
        if name in plan.previous:
            plan.superseded.append(file)
        elif name not in staying and not folder.leaves_out(name):
            plan.gone.append(file)
    return plan


def is_translation(db: Database, project: Project, path: Path) -> bool:
    """Whether Riffle delivered these very bytes, in which another language has taken the place of the source."""
    if not loses_sources(path):
        return False
    with naming(path):
        languages = written_files.translated_into(db, sha256_of(path))
    return bool(languages) and not any(closeness(language, project.source_lang) for language in languages)


def _is_substitute(name: str, old_name: str, previous: Import, folder: Folder) -> bool:
    """Whether a template or another language's file would take the place of the project's own."""
    is_own = not (previous.folder and previous.read_from)
    return (is_own and name in folder.stand_ins) or (name != old_name and old_name == _as_catalogue(name))


def _as_catalogue(name: str) -> str:
    path = PurePosixPath(name)
    return str(path.with_suffix(".po")) if path.suffix.lower() == ".pot" else name
