"""Reads a file into the table of incoming units. The workspace is not changed."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from ....integration.formats import FormatError, Unit, named_format, read_units
from ....selection import count_words
from ....training.progress import Progress
from ...errors import RiffleError
from ...store import incoming, machine_texts, segments
from ...store.database import Database
from ...store.importing import NewImport
from ...store.imports import PAIRED_ROLES
from ...store.incoming import IncomingUnit
from ...store.projects import Project
from ...text import normalize
from ...wording import counted
from .report import PREVIEW_ROWS, ImportReport, PreviewRow
from .returning import Returning

MOST_UNITS = 5_000_000
CHUNK = 20_000

# In the other roles a source stands for itself, whatever its context.
_ROLES_WITH_CONTEXTS = ("pool", "labeled", "memory")


class Reader:
    def __init__(self, db: Database, project: Project, report: ImportReport, progress: Progress) -> None:
        self._db, self._project, self._report, self._progress = db, project, report, progress
        self._untranslated, self._has_translations = 0, False
        self._unchecked = self._outdated = 0

    def warnings(self) -> Iterator[str]:
        """About all the files that it has read."""
        if self._unchecked:
            yield (
                f"Not counted as people's work: {counted(self._unchecked, 'translation')} that Riffle delivered as "
                "machine text or to check, and that nobody has changed."
            )
        if self._outdated:
            yield (
                f"Counted as unfinished, and for sale: {counted(self._outdated, 'translation')} whose source has "
                "changed. If one is still right, correct its unit to the same text."
            )

    def read(self, number: int, file: NewImport, copy: Path, target_copy: Path | None) -> bool:
        """Also settles what the file's own translations count as, which only the whole of it shows.

        Returns whether any of them is used.
        """
        report = self._report
        units_before, finished_before = report.units, report.finished
        self._untranslated, self._has_translations = 0, False
        kind, returning = named_format(copy), None
        units = read_units(copy, file.options, target_copy, partial(report.leave_out, file.name))
        if kind.has_keys:
            returning = Returning(self._db, self._project.id, file.previous_id, has_states=kind.has_states)
            units = returning.with_states(units)
        rows = self._rows(number, file, units)
        try:
            while chunk := list(islice(rows, CHUNK)):
                incoming.add(self._db, chunk)
                self._progress("reading", report.units, 0)
        except FormatError as error:
            if report.is_folder:
                error.file = file.target_name if error.is_in_target and file.target_name else file.name
            raise
        if returning:
            self._unchecked += returning.unchecked
            self._outdated += returning.outdated
        file.units, finished = report.units - units_before, report.finished - finished_before
        file.is_document |= kind.has_states or kind.has_keys or bool(finished and self._untranslated)
        if finished and not file.is_document:
            incoming.ignore_translations(self._db, number)
            file.own_translations, report.finished = "ignored", finished_before
            report.warnings.append(
                f"Every row has a translation, so Riffle takes the file for a corpus, and counts its "
                f"{counted(finished, 'row')} as untranslated text. "
                "To use those translations, and not pay for them again, add the file as labeled too."
            )
        return self._has_translations and file.own_translations != "ignored"

    def _rows(self, number: int, file: NewImport, units: Iterator[Unit]) -> Iterator[IncomingUnit]:
        report, is_pool, position = self._report, file.role == "pool", 0
        for unit in units:
            text, (target, unfinished) = normalize(unit.source), self._own_texts(file, unit)
            if file.role in PAIRED_ROLES and not target:
                report.leave_out(
                    file.name, unit.row, "no finished translation" if unit.unfinished else "no translation"
                )
                continue
            position += 1
            self._untranslated += not target
            self._has_translations |= bool(target or unfinished)
            if not unit.plural:
                report.units += 1
                report.finished += is_pool and bool(target)
                report.unfinished += bool(unfinished)
            if report.units > MOST_UNITS:
                raise RiffleError(f"{report.name} has over {MOST_UNITS:,} units. Split it, and add each part.")
            if len(report.preview) < PREVIEW_ROWS:
                shown = PreviewRow(
                    row=unit.row,
                    source=segments.lines_of(unit.source) or text,
                    target=target,
                    context=unit.context,
                    note=unit.note,
                    file=file.name if report.is_folder else None,
                )
                report.preview.append(shown)
            has_own_segment = file.role in _ROLES_WITH_CONTEXTS
            key = segments.key_of(unit.source, unit.context, unit.form) if has_own_segment else segments.key_of(text)
            lines = segments.lines_of(unit.source) if has_own_segment else None
            yield IncomingUnit(
                *(number, position, key, text, lines, count_words(text), unit.row, unit.unit_id, unit.context),
                *(unit.note, unit.form, unit.also_source, unit.max_length, target, unfinished),
                is_learnable=not (is_pool and unit.problem),
                previous_source=unit.previous_source,
            )

    def _own_texts(self, file: NewImport, unit: Unit) -> tuple[str | None, str | None]:
        """The unit's finished translation, and a person's unfinished one."""
        if file.role != "pool":
            return unit.target if file.role in PAIRED_ROLES else None, None
        if unit.target:
            return (None, unit.target) if file.own_translations == "unfinished" else (unit.target, None)
        if unit.unfinished and unit.machine:
            is_edited = machine_texts.is_edited(self._db, self._project.id, unit.source, unit.unfinished)
            return None, unit.unfinished if is_edited else None
        return None, unit.unfinished
