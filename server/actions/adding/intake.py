"""Takes a file or a folder in: which files are new, changed, unchanged or gone, and how each is to be read."""

import shutil
import unicodedata
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath

from ....integration.formats import ReadOptions, named_format
from ....integration.formats.errors import naming
from ....integration.formats.files import is_unicode
from ...errors import RiffleError
from ...store import copies, imports, retractions
from ...store.importing import NewImport
from ...store.imports import Import, OwnTranslations, Role
from ...store.projects import Project
from ...workspace import Workspace
from . import earlier_files, earlier_folders, languages, likeness, message_files, plan, targets, translated_documents
from .folders import Folder
from .message_files import Paths
from .report import FileReport, ImportReport, UnitChanges


@dataclass(frozen=True)
class How:
    role: Role = "pool"
    options: ReadOptions = field(default_factory=ReadOptions)
    licence: str | None = None
    replace: bool = False
    retranslate: bool = False
    sibling_languages: Sequence[str] = ()
    """The target languages of the other projects that get the same files."""
    dry_run: bool = False

    def options_after(self, previous: Import | None) -> ReadOptions:
        """A next version is read as the previous one was, but for the options that are given."""
        return (
            previous.options.model_copy(update=self.options.model_dump(exclude_defaults=True))
            if previous
            else self.options
        )


class Intake:
    """Copies the new and changed files into the workspace. The project is not changed."""

    def __init__(self, workspace: Workspace, project: Project, name: str, how: How) -> None:
        self.report = ImportReport(project=project.name, name=name, role=how.role)
        self._workspace, self._db, self.project, self.how = workspace, workspace.db, project, how
        self._current = [file for file in imports.current(self._db, project.id) if file.role == how.role]
        self._stored = workspace.folder("imports")
        self._copies = self._stored / f"{project.id}-{uuid.uuid4().hex[:12]}"
        self.new: list[tuple[NewImport, Path | None]] = []
        self.gone: list[Import] = []
        self._lost: list[tuple[Import, Path, Path | None]] = []
        self.moved: tuple[str, str] | None = None

    def take_file(self, path: Path, target_path: Path | None) -> None:
        how, report, place = self.how, self.report, self._place_of(path)
        target_copy = self._copy_target(target_path)
        copy = _copy(path, self._copies / path.name)
        if how.role == "pool" and plan.is_translation(self._db, self.project, copy):
            raise RiffleError(
                f"{path.name} is a translation that Riffle delivered, and not source text. Add its original."
            )
        namesake = earlier_files.namesake(self._current, path.name, place)
        previous = earlier_files.replaced_by(self._db, self._current, path, place) if how.replace else None
        previous = previous or self._same_file(copy, target_copy, namesake)
        options = how.options_after(previous)
        if previous and not target_path:
            target_copy = self._copy_target(target_path := targets.latest_of(self._stored, previous))
        mark = self._fingerprint(options, copy, target_copy)
        if previous and self._is_unchanged(previous, mark):
            report.already_imported, report.id = True, previous.id
            self._keep(previous, path, target_path)
            return
        if previous and how.role == "pool" and likeness.has_only_keys(self._db, previous, copy):
            raise RiffleError(
                f"{path.name} has keys where {previous.name} has the source texts, as a delivery of it does. "
                "Add the catalogue in the source language."
            )
        name, folder = (previous.name, previous.folder) if previous else (path.name, None)
        around = earlier_files.folder_around(self._current, place) if how.replace and not target_path else None
        if place and around and not previous:
            folder = around
            name = place.removeprefix(f"{folder}/")
        elif namesake and not previous:
            report.warnings.append(
                f"The project has {namesake.name} already, and this adds to it. If it is that file's next version, "
                "add it with --replace instead. If it is another file, add a folder that holds both instead."
                + self._undo_first
            )
        report.name = name
        new = self._take(name, copy, options, mark, previous, target_copy)
        new.folder, new.read_from = folder, None if folder else place
        new.is_document |= bool(folder)
        if named_format(path).has_file_per_language:
            self._set_target(new, targets.name_for(name, previous, target_path, options), target_copy)
            if not target_copy:
                report.warnings += targets.unread_warnings(place, options)

    def take_stored(self, file: Import) -> None:
        """Take the workspace's own copy of a file as its next version."""
        stored = self._stored / file.file
        copy, target_copy = (
            _copy(stored, self._copies / stored.name),
            self._copy_target(targets.copy_of(self._stored, file)),
        )
        new = self._take(file.name, copy, file.options, file.fingerprint, file, target_copy)
        self._set_target(new, file.target_name, target_copy)
        new.folder, new.read_from = file.folder, file.read_from

    def take_folder(self, folder: Folder) -> None:
        db, how, report = self._db, self.how, self.report
        report.is_folder = True
        folder = message_files.for_project(folder, how.options, how.sibling_languages)
        folder = translated_documents.for_project(folder, how.options, how.sibling_languages)
        folder, report.warnings = languages.for_project(folder, self.project, how.options)
        earlier = earlier_folders.find(db, folder, self._current, is_told_so=how.replace)
        folder, planned = earlier.folder, plan.for_folder(db, self.project, how.role, earlier)
        if not folder.files or not (planned.previous or earlier.files):
            why = "".join(f" {file.path} is {file.reason}." for file in planned.left_out[:1])
            unread = (file for file in folder.left_out if named_format(PurePosixPath(file.path)).has_keys)
            why = why or "".join(f" {file.path} is left out: {file.reason}." for file in islice(unread, 1))
            raise RiffleError(
                f"{report.name} has no file to add.{why} Check the folder, its extensions and any patterns."
            )
        report.files_left_out = [*folder.left_out, *planned.left_out]
        self.moved = (earlier.moved_from, folder.location) if earlier.moved_from else None
        is_split = bool(earlier.files) and all(file.options.split_sentences for file in earlier.files.values())
        for_new_files = how.options.model_copy(update={"split_sentences": True}) if is_split else how.options
        paths = Paths([*folder.files, *folder.translations], how.options, how.sibling_languages)
        report.warnings += paths.unnamed_warnings(folder, [name for name, old in planned.previous.items() if not old])
        for name, previous in planned.previous.items():
            target = targets.in_folder(self._stored, folder, paths.target_name(name), previous)
            path, options = folder.files[name], how.options_after(previous) if previous else for_new_files
            is_in_place = previous and previous.name == name and previous.folder and previous.target_name == target.name
            if previous and is_in_place and self._is_unchanged(previous, self._fingerprint(options, path, target.path)):
                self._keep(previous, path, target.path)
                continue
            # The copy is what is read, so a delivery later rebuilds exactly the file that was added.
            copy = _copy(path, self._copies / name)
            target_copy = _copy(target.path, self._copies / target.name) if target.name and target.path else None
            new = self._take(name, copy, options, self._fingerprint(options, copy, target_copy), previous, target_copy)
            self._set_target(new, target.name, target_copy)
            new.folder, new.read_from, new.is_document = folder.location, folder.stand_ins.get(name), True
        self.gone = [*planned.gone, *planned.superseded]
        report.files += [
            FileReport(path=file.name, state="gone", id=file.id, units=UnitChanges(gone=file.units))
            for file in planned.gone
        ] + [FileReport(path=file.name, state="gone", id=file.id) for file in planned.superseded]
        report.already_imported = not self.new and not self.gone
        report.changes = UnitChanges() if earlier.files else None
        self._note_namesakes()
        if earlier.is_doubtful and not report.already_imported:
            report.warnings.append(
                f"This replaces the earlier {folder.name}, although they have little text in common. If it is another "
                "folder, give the zip and its folder another name." + self._undo_first
            )

    def restore_copies(self) -> None:
        for file, path, target_path in self._lost:
            copy = _copy(path, self._stored / file.file)
            if target_copy := copies.target_of(self._stored, file):
                if target_path and target_path != target_copy:
                    _copy(target_path, target_copy)
            elif target_path:
                shutil.rmtree(copy.parent / copies.TARGET_FOLDER, ignore_errors=True)
                _copy(target_path, copy.parent / copies.TARGET_FOLDER / target_path.name)

    def _copy_target(self, path: Path | None) -> Path | None:
        return path and _copy(path, self._copies / copies.TARGET_FOLDER / path.name)

    def _set_target(self, new: NewImport, name: str | None, copy: Path | None) -> None:
        new.target_name, new.target_file = name, copy and copy.relative_to(self._stored).as_posix()
        self.report.files[-1].translations_from = copy and (name or copy.name)

    def _take(
        self,
        name: str,
        copy: Path,
        options: ReadOptions,
        mark: str,
        previous: Import | None,
        target_copy: Path | None = None,
    ) -> NewImport:
        new = NewImport(
            name=name,
            role=self.how.role,
            options=options,
            fingerprint=mark,
            file=copy.relative_to(self._stored).as_posix(),
            licence=self.how.licence or (previous.licence if previous else None),
            folder=None,
            previous_id=previous.id if previous else None,
            own_translations=self._own_translations,
            is_document=previous is not None
            and previous.own_translations != "ignored"
            and previous.fingerprint != mark,
        )
        self.new.append((new, target_copy))
        self.report.files.append(FileReport(path=name, state="changed" if previous else "new"))
        return new

    @property
    def _undo_first(self) -> str:
        return "" if self.how.dry_run else " To do so, first undo this import."

    @property
    def _own_translations(self) -> OwnTranslations:
        return "unfinished" if self.how.retranslate else "finished"

    def _is_unchanged(self, previous: Import, mark: str) -> bool:
        is_read_alike = previous.reading == imports.READING or previous.role != "pool"
        was_retranslated = previous.own_translations == "unfinished"
        return previous.fingerprint == mark and is_read_alike and was_retranslated == self.how.retranslate

    def _place_of(self, path: Path) -> str | None:
        """An upload lies in the workspace, which says nothing about it."""
        whole = path.parent.resolve() / path.name
        is_upload = whole.is_relative_to(self._workspace.home.resolve() / "uploads")
        return None if is_upload or not is_unicode(str(whole)) else unicodedata.normalize("NFC", whole.as_posix())

    def _same_file(self, copy: Path, target_copy: Path | None, namesake: Import | None) -> Import | None:
        """The import of the same bytes. A file to translate must have the name too, as it is delivered under it."""
        how = self.how
        if how.replace and how.role == "pool":
            return None
        if namesake:
            target = target_copy or targets.copy_of(self._stored, namesake)
            if namesake.fingerprint == self._fingerprint(how.options_after(namesake), copy, target):
                return namesake
        mark = self._fingerprint(how.options, copy, target_copy)
        same = [file for file in self._current if file.fingerprint == mark]
        return next(
            (file for file in reversed(same) if how.role != "pool" or PurePosixPath(file.name).name == copy.name), None
        )

    def _note_namesakes(self) -> None:
        """Warn of files that were added alone, and that may be earlier versions of the folder's new ones."""
        new = {PurePosixPath(file.name).name: file.name for file, _ in self.new if not file.previous_id}
        ended = {file.id for file in self.gone} | {file.previous_id for file, _ in self.new}
        self.report.warnings += [
            f"Import {file.id}, {file.name}, was added alone and has little text in common with {new[file.name]}, so "
            "it stays in the project. If it is out of date, undo that import."
            for file in self._current
            if not file.folder and file.name in new and file.id not in ended
        ]

    def _fingerprint(self, options: ReadOptions, path: Path, target_path: Path | None = None) -> str:
        with naming(path):
            return copies.fingerprint_of(self.how.role, options, path, target_path)

    def _keep(self, file: Import, path: Path, target_path: Path | None = None) -> None:
        """The file is unchanged. If the workspace has lost its copy, this one takes its place."""
        self.report.files.append(FileReport(path=file.name, state="unchanged", id=file.id))
        if retractions.of_imports(self._db, [file.id]):
            self.report.warnings.append(
                f"Translations of {file.name} are retracted, and adding it again does not bring them back. "
                f"To find the retraction and undo it, see: riffle retract {self.project.name} --list"
            )
        if not copies.is_intact(self._stored, file):
            self._lost.append((file, path, target_path))
            self.report.restored_copies.append(file.name)


def _copy(path: Path, copy: Path) -> Path:
    with naming(path), path.open("rb") as original:
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("wb") as file:
            shutil.copyfileobj(original, file)
    return copy
