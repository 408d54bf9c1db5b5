"""Reads a file into a temporary table, and says what adding it would do. The workspace is not changed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from pydantic import BaseModel, Field

from ...integration.formats import Unit
from ...selection import count_words
from ...training.progress import Progress
from ..errors import RiffleError
from ..store.database import Database
from ..store.imports import PAIRED_ROLES, Role
from ..store.projects import Project
from ..text import digest, normalize
from ..translation.checks import check_translation, column_warnings
from ..wording import counted

MOST_UNITS = 5_000_000
CHUNK = 20_000
PREVIEW_ROWS = 8
EXAMPLE_ROWS = 5
COLUMN_CHECKED_PAIRS = 50_000
CHECKED_PAIRS = 5_000

BARRED = """(s.trained OR (s.role IN ('dev', 'test') AND s.role != :role) OR EXISTS (
    SELECT 1 FROM tasks k WHERE k.segment_id = s.id AND k.role != :role AND k.state != 'withdrawn'
))"""
"""SQL for a segment `s` that may not join the dev or test set `:role`."""

WITH_SEGMENTS = "incoming i CROSS JOIN segments s ON s.project_id = :project AND s.digest = i.digest"


class PreviewRow(BaseModel):
    row: int
    source: str
    target: str | None
    context: str | None
    note: str | None


class Omission(BaseModel):
    reason: str
    count: int = 0
    rows: list[int] = Field(default=[], description="The first few.")


class ImportReport(BaseModel):
    id: int | None = Field(default=None, description="None for a dry run.")
    name: str
    role: Role
    already_imported: bool = False
    units: int = Field(default=0, description="Rows or units read, repeats included.")
    segments: int = Field(default=0, description="Distinct sources.")
    known_segments: int = Field(default=0, description="Those of them that the project had already.")
    words: int = Field(default=0, description="Source words of the distinct sources.")
    left_out: list[Omission] = []
    warnings: list[str] = []
    preview: list[PreviewRow] = []

    def leave_out(self, row: int, reason: str) -> None:
        """Row 0 is a remark on the whole file."""
        if not row:
            self.warnings.append(f"{reason[:1].upper()}{reason[1:].rstrip('.')}.")
            return
        omission = next((each for each in self.left_out if each.reason == reason), None)
        if omission is None:
            self.left_out.append(omission := Omission(reason=reason))
        omission.count += 1
        if len(omission.rows) < EXAMPLE_ROWS:
            omission.rows.append(row)


@contextmanager
def staged(
    db: Database, project: Project, units: Iterable[Unit], report: ImportReport, progress: Progress
) -> Iterator[None]:
    """Inside the block, the table `incoming` holds the units, and `report` is filled in."""
    db.conn.execute(
        """CREATE TEMP TABLE incoming (
            position INTEGER PRIMARY KEY, digest, text, words, file_row, unit_id, context, note, target
        )"""
    )
    try:
        rows = _rows(units, report)
        while chunk := list(islice(rows, CHUNK)):
            # Not db.write(): a long read must not keep translators' answers waiting for the lock.
            with db.conn:
                db.conn.executemany("INSERT INTO incoming VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)", chunk)
            progress("reading", report.units, 0)
        _count(db, project, report)
        if report.role in PAIRED_ROLES:
            _check_pairs(db, project, report)
        yield
    finally:
        db.conn.execute("DROP TABLE temp.incoming")


def _rows(units: Iterable[Unit], report: ImportReport) -> Iterator[tuple[object, ...]]:
    is_paired, unused_targets = report.role in PAIRED_ROLES, 0
    for unit in units:
        text, target = normalize(unit.source), unit.target if is_paired else None
        if is_paired and not target:
            report.leave_out(unit.row, "no translation")
            continue
        unused_targets += bool(unit.target) and not is_paired and not unit.plural
        report.units += not unit.plural
        if report.units > MOST_UNITS:
            raise RiffleError(f"{report.name} has over {MOST_UNITS:,} units. Split it, and add each part.")
        if len(report.preview) < PREVIEW_ROWS:
            report.preview.append(
                PreviewRow(row=unit.row, source=text, target=target, context=unit.context, note=unit.note)
            )
        yield digest(text), text, count_words(text), unit.row, unit.unit_id, unit.context, unit.note, target
    if unused_targets and report.role == "pool":
        report.warnings.append(
            f"{counted(unused_targets, 'row')} with a translation went in as untranslated text. "
            "To use those translations, and not pay for them again, add the file as labeled too."
        )


def _count(db: Database, project: Project, report: ImportReport) -> None:
    distinct = "SELECT count(*), total(words) FROM (SELECT min(words) AS words FROM incoming GROUP BY digest)"
    report.segments, report.words = map(int, db.conn.execute(distinct).fetchone())
    if not report.segments and report.left_out and report.role in PAIRED_ROLES:
        raise RiffleError(
            f"{report.name} has no translations, which {report.role} data needs. Add it as pool, "
            "give a second file with the translations, or name their column with --target-column."
        )
    if not report.segments:
        raise RiffleError(f"{report.name} has no text to add. Check that it is the right file.")
    scope = {"project": project.id, "role": report.role}
    report.known_segments = db.value(
        f"SELECT count(DISTINCT s.id) FROM {WITH_SEGMENTS} WHERE s.role IS NOT NULL", **scope
    )
    if report.role in ("aim", "monolingual"):
        return
    is_reference = report.role in ("dev", "test")
    clash, reason = "s.role IN ('dev', 'test')", "in the dev or test set, so never selected or trained on"
    if is_reference:
        clash, reason = BARRED, "already trained on, sent to translators or in the other evaluation set"
    clashes = db.column(f"SELECT i.file_row FROM {WITH_SEGMENTS} WHERE {clash} ORDER BY i.position", **scope)
    if is_reference and len(clashes) == db.value("SELECT count(*) FROM incoming"):
        raise RiffleError(f"Every source in {report.name} is {reason}. Use other sentences as {report.role}.")
    for row in clashes:
        report.leave_out(row, reason)


def _check_pairs(db: Database, project: Project, report: ImportReport) -> None:
    for row in db.column(
        """SELECT file_row FROM (
            SELECT file_row, target, first_value(target) OVER (PARTITION BY digest ORDER BY position) AS first
            FROM incoming
        ) WHERE target != first ORDER BY file_row"""
    ):
        report.leave_out(row, "another translation of an earlier row's source")
    rows = db.conn.execute("SELECT file_row, text, target FROM incoming LIMIT ?", [COLUMN_CHECKED_PAIRS]).fetchall()
    known = db.column("SELECT text FROM segments WHERE project_id = :id AND role = 'pool' LIMIT 1000", id=project.id)
    languages: dict[str, Any] = {"source_lang": project.source_lang, "target_lang": project.target_lang}
    report.warnings += column_warnings([(text, target) for _, text, target in rows], known_sources=known, **languages)
    checked = rows[:CHECKED_PAIRS]
    suspect = [
        (row, found[0]) for row, text, target in checked if (found := check_translation(text, target, **languages))
    ]
    if suspect:
        examples = " ".join(f"Row {row}: {finding.message}" for row, finding in suspect[:3])
        report.warnings.append(
            f"Suspect, but kept: {len(suspect):,} of {counted(len(checked), 'pair')} checked. {examples}"
        )
