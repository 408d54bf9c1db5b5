"""One project's part of an add: which files are new, changed or gone, and storing them out of sight."""

import shutil
import unicodedata
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from ....integration.formats import ReadOptions
from ....integration.formats.errors import naming
from ....integration.formats.files import is_unicode
from ....training.progress import Progress
from ...errors import RiffleError
from ...store import copies, importing, imports, incoming, recalls, tasks
from ...store.importing import NewImport
from ...store.imports import Import, OwnTranslations, Role
from ...store.projects import Project
from ...wording import counted
from ...workspace import Workspace
from .. import effects
from . import earlier_files, earlier_folders, findings, languages, likeness, plan, versions
from .folders import Folder
from .reading import Reader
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

    def options_after(self, previous: Import | None) -> ReadOptions:
        """A next version is read as the previous one was, but for the options that are given."""
        return (
            previous.options.model_copy(update=self.options.model_dump(exclude_defaults=True))
            if previous
            else self.options
        )


class Addition:
    """Take a file or a folder, then `stage`, and last `activate`. Until then the project is as it was."""

    def __init__(self, workspace: Workspace, project: Project, name: str, how: How) -> None:
        self.report = ImportReport(project=project.name, name=name, role=how.role)
        self._workspace, self._db, self._project, self._how = workspace, workspace.db, project, how
        self._current = [file for file in imports.current(self._db, project.id) if file.role == how.role]
        self._copies = workspace.folder("imports") / f"{project.id}-{uuid.uuid4().hex[:12]}"
        self._new: list[tuple[NewImport, Path | None]] = []
        self._gone: list[Import] = []
        self._lost: list[tuple[Path, Path, Path | None]] = []
        self._ids: list[int] = []
        self._moved: tuple[str, str] | None = None

    def take_file(self, path: Path, target_path: Path | None) -> None:
        how, report, place = self._how, self.report, self._place_of(path)
        target_copy = target_path and _copy(target_path, self._copies / copies.TARGET_FOLDER / target_path.name)
        copy = _copy(path, self._copies / path.name)
        if how.role == "pool" and plan.is_translation(self._db, self._project, copy):
            raise RiffleError(
                f"{path.name} is a translation that Riffle delivered, and not source text. Add its original."
            )
        namesake = earlier_files.namesake(self._current, path.name, place)
        previous = earlier_files.replaced_by(self._db, self._current, path, place) if how.replace else None
        previous = previous or self._same_file(copy, target_copy, namesake)
        options = how.options_after(previous)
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
        if (
            how.replace
            and place
            and not previous
            and not target_path
            and (folder := earlier_files.folder_around(self._current, place))
        ):
            name = place.removeprefix(f"{folder}/")
        elif namesake and not previous:
            report.warnings.append(
                f"The project has {namesake.name} already, and this adds to it. If it is that file's next version, "
                "undo this import and add it with --replace. If it is another file, add a folder that holds both."
            )
        report.name = name
        new = self._take(name, copy, options, mark, previous, target_copy)
        new.folder, new.read_from = folder, None if folder else place

    def take_stored(self, file: Import) -> None:
        """Take the workspace's own copy of a file as its next version."""
        stored = self._workspace.folder("imports") / file.file
        new = self._take(file.name, _copy(stored, self._copies / stored.name), file.options, file.fingerprint, file)
        new.folder, new.read_from = file.folder, file.read_from

    def take_folder(self, folder: Folder) -> None:
        db, how, report = self._db, self._how, self.report
        report.is_folder = True
        folder, report.warnings = languages.for_project(folder, self._project, how.options)
        earlier = earlier_folders.find(db, folder, self._current, is_told_so=how.replace)
        folder, planned = earlier.folder, plan.for_folder(db, self._project, how.role, earlier)
        if not folder.files or not (planned.previous or earlier.files):
            why = "".join(f" {file.path} is {file.reason}." for file in planned.left_out[:1])
            raise RiffleError(
                f"{report.name} has no file to add.{why} Check the folder, its extensions and any patterns."
            )
        report.files_left_out = [*folder.left_out, *planned.left_out]
        self._moved = (earlier.moved_from, folder.location) if earlier.moved_from else None
        is_split = bool(earlier.files) and all(file.options.split_sentences for file in earlier.files.values())
        for_new_files = how.options.model_copy(update={"split_sentences": True}) if is_split else how.options
        for name, previous in planned.previous.items():
            path, options = folder.files[name], how.options_after(previous) if previous else for_new_files
            is_in_place = previous and previous.name == name and previous.folder
            if previous and is_in_place and self._is_unchanged(previous, self._fingerprint(options, path)):
                self._keep(previous, path)
                continue
            # The copy is what is read, so a delivery later rebuilds exactly the file that was added.
            copy = _copy(path, self._copies / name)
            new = self._take(name, copy, options, self._fingerprint(options, copy), previous)
            new.folder, new.read_from, new.is_document = folder.location, folder.stand_ins.get(name), True
        self._gone = [*planned.gone, *planned.superseded]
        report.files += [
            FileReport(path=file.name, state="gone", id=file.id, units=UnitChanges(gone=file.units))
            for file in planned.gone
        ] + [FileReport(path=file.name, state="gone", id=file.id) for file in planned.superseded]
        report.already_imported = not self._new and not self._gone
        report.changes = UnitChanges() if earlier.files else None
        self._note_namesakes()
        if earlier.is_doubtful and not report.already_imported:
            report.warnings.append(
                f"This replaces the earlier {folder.name}, although they have little text in common. If it is another "
                "folder, undo this add, and give the zip and its folder another name."
            )

    def stage(self, progress: Progress, *, dry_run: bool) -> None:
        """Read the files, fill in the report and, unless it is a dry run,
        store their units where nothing reads them."""
        db, report, files = self._db, self.report, [file for file, _ in self._new]
        with incoming.table(db):
            reader = Reader(db, self._project, report, progress)
            for number, (file, target_copy) in enumerate(self._new):
                if reader.read(number, file, self._workspace.folder("imports") / file.file, target_copy):
                    self._check_language(file)
            self._compare(files)
            findings.examine(db, self._project, files, report)
            report.effects.dry_run = dry_run
            if report.already_imported:
                return
            if not dry_run:
                self._ids = importing.store(db, self._project.id, files, progress)
            elif report.role in ("dev", "test") or tasks.out(db, self._project.id):
                # Trying it holds the write lock, so it is tried only when there is something that it could affect.
                with effects.watching(db, self._project, dry_run=True) as report.effects:
                    self._make_current(importing.store(db, self._project.id, files, progress))

    def activate(self) -> None:
        db, project, report = self._db, self._project, self.report
        for copy, path, target_path in self._lost:
            _copy(path, copy)
            if target_path:
                shutil.rmtree(copy.parent / copies.TARGET_FOLDER, ignore_errors=True)
                _copy(target_path, copy.parent / copies.TARGET_FOLDER / target_path.name)
        if self._moved:
            imports.move_folder(db, project.id, *self._moved)
        if not report.already_imported:
            with effects.watching(db, project) as report.effects:
                self._make_current(self._ids)
            for file, import_id in zip(self._read_files(), self._ids, strict=True):
                file.id = import_id
            report.id = None if report.is_folder else self._ids[0]
        if self._how.licence:
            imports.set_licence(db, [file.id for file in report.files if file.id], self._how.licence)

    def _make_current(self, ids: list[int]) -> None:
        gone, report = [file.id for file in self._gone], self.report
        importing.activate(self._db, self._project.id, report.role, ids, gone, as_folder=report.is_folder)
        recalls.recall_needless(self._db, self._project.id)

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
            role=self._how.role,
            options=options,
            fingerprint=mark,
            file=copy.relative_to(self._copies.parent).as_posix(),
            licence=self._how.licence or (previous.licence if previous else None),
            folder=None,
            previous_id=previous.id if previous else None,
            own_translations=self._own_translations,
            is_document=previous is not None
            and previous.own_translations != "ignored"
            and previous.fingerprint != mark,
        )
        self._new.append((new, target_copy))
        self.report.files.append(FileReport(path=name, state="changed" if previous else "new"))
        return new

    @property
    def _own_translations(self) -> OwnTranslations:
        return "unfinished" if self._how.retranslate else "finished"

    def _is_unchanged(self, previous: Import, mark: str) -> bool:
        is_read_alike = previous.reading == imports.READING or previous.role != "pool"
        was_retranslated = previous.own_translations == "unfinished"
        return previous.fingerprint == mark and is_read_alike and was_retranslated == self._how.retranslate

    def _place_of(self, path: Path) -> str | None:
        """An upload lies in the workspace, which says nothing about it."""
        whole = path.resolve()
        is_upload = whole.is_relative_to(self._workspace.home.resolve() / "uploads")
        return None if is_upload or not is_unicode(str(whole)) else unicodedata.normalize("NFC", whole.as_posix())

    def _same_file(self, copy: Path, target_copy: Path | None, namesake: Import | None) -> Import | None:
        """The import of the same bytes. A file to translate must have the name too, as it is delivered under it."""
        how = self._how
        if how.replace and how.role == "pool":
            return None
        if namesake and namesake.fingerprint == self._fingerprint(how.options_after(namesake), copy, target_copy):
            return namesake
        mark = self._fingerprint(how.options, copy, target_copy)
        same = [file for file in self._current if file.fingerprint == mark]
        return next(
            (file for file in reversed(same) if how.role != "pool" or PurePosixPath(file.name).name == copy.name), None
        )

    def _note_namesakes(self) -> None:
        """Warn of files that were added alone, and that may be earlier versions of the folder's new ones."""
        new = {PurePosixPath(file.name).name: file.name for file, _ in self._new if not file.previous_id}
        ended = {file.id for file in self._gone} | {file.previous_id for file, _ in self._new}
        self.report.warnings += [
            f"Import {file.id}, {file.name}, was added alone and has little text in common with {new[file.name]}, so "
            "it stays for sale. If it is out of date, undo that import."
            for file in self._current
            if not file.folder and file.name in new and file.id not in ended
        ]

    def _check_language(self, file: NewImport) -> None:
        siblings = self._how.sibling_languages
        if self.report.is_folder or siblings:
            stand_in, copy = file.folder and file.read_from, self._copies.parent / file.file
            warning = languages.check_translations(
                stand_in or file.name, copy, file.options, siblings, is_stand_in=bool(stand_in)
            )
            self.report.warnings += [warning] if warning else []

    def _read_files(self) -> list[FileReport]:
        return [file for file in self.report.files if file.state in ("new", "changed")]

    def _compare(self, files: Sequence[NewImport]) -> None:
        db, report, overruled = self._db, self.report, 0
        if not report.is_folder and report.already_imported:
            return
        for number, (file, shown) in enumerate(zip(files, self._read_files(), strict=True)):
            shown.units = UnitChanges(new=file.units)
            if file.previous_id:
                incoming.keep_paid_segments(db, number, file.previous_id)
                shown.units = versions.unit_changes(*incoming.differences(db, number, file.previous_id))
                overruled += incoming.overruled_corrections(db, number, file.previous_id)
        if report.changes or any(file.previous_id for file in files):
            totals = {
                name: sum(getattr(file.units, name) for file in report.files) for name in UnitChanges.model_fields
            }
            report.changes = UnitChanges(**totals)
        if overruled:
            report.warnings.append(
                f"The new version has another finished translation for {counted(overruled, 'unit')} that had been "
                "corrected in Riffle, and its text now stands. Correct them again if the file is wrong."
            )

    def _fingerprint(self, options: ReadOptions, path: Path, target_path: Path | None = None) -> str:
        with naming(path):
            return copies.fingerprint_of(self._how.role, options, path, target_path)

    def _keep(self, file: Import, path: Path, target_path: Path | None = None) -> None:
        """The file is unchanged. If the workspace has lost its copy, this one takes its place."""
        self.report.files.append(FileReport(path=file.name, state="unchanged", id=file.id))
        if not copies.is_intact(self._copies.parent, file):
            self._lost.append((self._copies.parent / file.file, path, target_path))
            self.report.restored_copies.append(file.name)


def _copy(path: Path, copy: Path) -> Path:
    with naming(path), path.open("rb") as original:
        copy.parent.mkdir(parents=True, exist_ok=True)
        with copy.open("wb") as file:
            shutil.copyfileobj(original, file)
    return copy
