"""One project's part of an add: which files are new, changed or gone, and storing them out of sight."""

import shutil
import uuid
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from ....integration.formats import ReadOptions
from ....integration.formats.errors import naming
from ....training.progress import Progress
from ...errors import RiffleError
from ...store import copies, importing, imports, incoming, recalls, tasks
from ...store.importing import NewImport
from ...store.imports import Import, OwnTranslations, Role
from ...store.projects import Project
from ...wording import counted
from ...workspace import Workspace
from .. import effects
from . import findings, languages, versions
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
        target_copy = target_path and _copy(target_path, self._copies / copies.TARGET_FOLDER / target_path.name)
        mark = self._fingerprint(_copy(path, self._copies / path.name), target_copy)
        namesake = self._namesake(path)
        # The same bytes are the same file, whatever their name, unless they are to replace another.
        same = [
            file for file in self._current if file.fingerprint == mark and (not self._how.replace or file is namesake)
        ]
        previous = same[-1] if same else namesake if self._how.replace else None
        self._take(previous.name if previous else path.name, path.name, mark, previous, target_copy)
        if previous and self._is_unchanged(previous, mark):
            self.report.already_imported, self.report.id = True, previous.id
            self.report.files.clear()
            self._keep(previous, path, target_path)
        elif namesake and not previous:
            self.report.warnings.append(
                f"The project has {namesake.name} already, and this adds to it. If it is that file's next version, "
                "undo this import and add it with --replace."
            )

    def take_stored(self, file: Import) -> None:
        """Take the workspace's own copy of a file as its next version."""
        copy = self._workspace.folder("imports") / file.file
        _copy(copy, self._copies / copy.name)
        self._take(file.name, copy.name, file.fingerprint, file, None)

    def take_folder(self, folder: Folder) -> None:
        self.report.is_folder = True
        folder = languages.for_project(folder, self._project)
        self.report.files_left_out = folder.left_out
        if not folder.files:
            raise RiffleError(f"{folder.name} has no file to add. Check the folder, its extensions and any patterns.")
        folder, location, part = versions.earlier_folder(folder, self._current, is_told_so=self._how.replace)
        self._moved = (location, folder.location) if location and location != folder.location else None
        # A single file that was added under the same path is taken into the folder.
        known = {file.name: file for file in self._current if file.folder in (None, location)}
        for name, path in folder.files.items():
            if (
                (previous := known.get(name))
                and self._is_unchanged(previous, self._fingerprint(path))
                and previous.folder
            ):
                self._keep(previous, path)
            else:
                # The copy is what is read, so a delivery later rebuilds exactly the file that was added.
                mark = self._fingerprint(_copy(path, self._copies / name))
                self._take(name, name, mark, previous, None, folder.location)
        still_there = tuple(name for name in folder.filtered if name.endswith("/"))
        self._gone = [
            file
            for name, file in known.items()
            if file.folder and name.startswith(part) and name not in folder.files
            if name not in folder.filtered and not name.startswith(still_there)
        ]
        self.report.files += [
            FileReport(path=file.name, state="gone", id=file.id, units=UnitChanges(gone=file.units))
            for file in self._gone
        ]
        self.report.already_imported = not self._new and not self._gone
        self.report.changes = UnitChanges() if location else None

    def stage(self, progress: Progress, *, dry_run: bool) -> None:
        """Read the files, fill in the report and, unless it is a dry run,
        store their units where nothing reads them."""
        db, report, files = self._db, self.report, [file for file, _ in self._new]
        with incoming.table(db):
            reader = Reader(db, self._project, report, progress)
            for number, (file, target_copy) in enumerate(self._new):
                reader.read(number, file, self._workspace.folder("imports") / file.file, target_copy)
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
        copy: str,
        mark: str,
        previous: Import | None,
        target_copy: Path | None,
        folder: str | None = None,
    ) -> None:
        how = self._how
        was_corpus = previous is not None and previous.own_translations == "ignored"
        new = NewImport(
            name=name,
            role=how.role,
            options=how.options,
            fingerprint=mark,
            file=f"{self._copies.name}/{copy}",
            licence=how.licence or (previous.licence if previous else None),
            folder=folder or (previous.folder if previous else None),
            previous_id=previous.id if previous else None,
            own_translations=self._own_translations,
            is_document=bool(folder) or (previous is not None and not was_corpus and previous.fingerprint != mark),
        )
        self._new.append((new, target_copy))
        self.report.files.append(FileReport(path=name, state="changed" if previous else "new"))

    @property
    def _own_translations(self) -> OwnTranslations:
        return "unfinished" if self._how.retranslate else "finished"

    def _is_unchanged(self, previous: Import, mark: str) -> bool:
        is_read_alike = previous.reading == imports.READING or previous.role != "pool"
        was_retranslated = previous.own_translations == "unfinished"
        return previous.fingerprint == mark and is_read_alike and was_retranslated == self._how.retranslate

    def _namesake(self, path: Path) -> Import | None:
        """The file of an added folder that lies at this very path, or else the one that its name means."""
        place = path.resolve().as_posix()
        if inside := [file for file in self._current if place == f"{file.folder}/{file.name}"]:
            return inside[-1]
        if not self._how.replace:
            return next((file for file in reversed(self._current) if file.name == path.name), None)
        ending = [file for file in self._current if place.endswith(f"/{file.name}") and "/" in file.name]
        return max(ending, key=lambda file: len(file.name)) if ending else imports.named(self._current, path.name)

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

    def _fingerprint(self, path: Path, target_path: Path | None = None) -> str:
        with naming(path):
            return copies.fingerprint_of(self._how.role, self._how.options, path, target_path)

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
