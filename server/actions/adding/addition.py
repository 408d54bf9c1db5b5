"""One project's part of an add: reading its files, storing them out of sight, and making them current."""

from collections.abc import Sequence
from pathlib import Path

from ....integration.formats import named_format
from ....training.progress import Progress
from ...store import importing, imports, incoming, recalls, tasks
from ...store.importing import NewImport
from ...wording import counted
from ...workspace import Workspace
from .. import effects
from . import findings, languages, versions
from .intake import Intake
from .reading import Reader
from .report import FileReport, UnitChanges


class Addition:
    """First `stage`, then `activate`. Until then the project is as it was."""

    def __init__(self, workspace: Workspace, intake: Intake) -> None:
        self.report = intake.report
        self._workspace, self._db, self._project, self._intake = workspace, workspace.db, intake.project, intake
        self._ids: list[int] = []

    def stage(self, progress: Progress, *, dry_run: bool) -> None:
        """Read the files and fill in the report. A real run also stores their units, where nothing reads them."""
        db, report, files = self._db, self.report, [file for file, _ in self._intake.new]
        with incoming.table(db):
            reader = Reader(db, self._project, report, progress)
            for number, (file, target_copy) in enumerate(self._intake.new):
                if reader.read(number, file, self._workspace.folder("imports") / file.file, target_copy):
                    self._check_language(file)
            report.warnings += reader.warnings()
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
        self._intake.restore_copies()
        if self._intake.moved:
            imports.move_folder(db, project.id, *self._intake.moved)
        if not report.already_imported:
            with effects.watching(db, project) as report.effects:
                self._make_current(self._ids)
            for file, import_id in zip(self._read_files(), self._ids, strict=True):
                file.id = import_id
            report.id = None if report.is_folder else self._ids[0]
        if self._intake.how.licence:
            imports.set_licence(db, [file.id for file in report.files if file.id], self._intake.how.licence)

    def _make_current(self, ids: list[int]) -> None:
        gone, report = [file.id for file in self._intake.gone], self.report
        importing.activate(self._db, self._project.id, report.role, ids, gone, as_folder=report.is_folder)
        recalls.recall_needless(self._db, self._project.id)

    def _check_language(self, file: NewImport) -> None:
        siblings = self._intake.how.sibling_languages
        if (self.report.is_folder or siblings) and not named_format(Path(file.name)).has_keys:
            stand_in, copy = file.folder and file.read_from, self._workspace.folder("imports") / file.file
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
                "corrected in Riffle. The file's text comes first, so correct them again if it is wrong."
            )
