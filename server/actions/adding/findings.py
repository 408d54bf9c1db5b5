"""Compares the incoming units with the project, and notes in the report what a lead should know."""

from collections.abc import Sequence

from ...errors import RiffleError
from ...store import incoming, segments
from ...store.database import Database
from ...store.importing import NewImport
from ...store.imports import PAIRED_ROLES
from ...store.projects import Project
from ...text import normalize
from ...translation.checks import check_translation, column_warnings
from ...wording import counted
from .report import ImportReport

COLUMN_CHECKED_PAIRS = 50_000
CHECKED_PAIRS = 5_000
KNOWN_SOURCES = 1000

_WHO_WINS = {
    "pool": "Each unit keeps its file's own translation.",
    "labeled": "Paid work and the files' own translations stay in use.",
    "memory": "A memory replaces none of them.",
}


def examine(db: Database, project: Project, files: Sequence[NewImport], report: ImportReport) -> None:
    report.segments, report.words = incoming.counts(db)
    if not report.segments and report.left_out and report.role in PAIRED_ROLES:
        raise RiffleError(
            f"{report.name} has no translations, which {report.role} data needs. Add it as pool, "
            "give a second file with the translations, or name their column with --target-column."
        )
    if not report.segments and files and all(file.state == "new" for file in report.files):
        raise RiffleError(f"{report.name} has no text to add. Check that it is the right file.")
    report.known_segments = incoming.known_segments(db, project.id)
    if report.role in ("aim", "monolingual"):
        return
    names = [file.name for file in files]
    _note_evaluation_sets(db, project, names, report)
    _note_disagreements(db, project, files, report)
    _note_doubtful_pairs(db, project, names, report)


def _note_evaluation_sets(db: Database, project: Project, names: list[str], report: ImportReport) -> None:
    if report.role in ("dev", "test"):
        clashes = incoming.barred_from(db, project.id, report.role)
        reason = "already trained on, sent to translators or in the other evaluation set"
        if clashes and len(clashes) == incoming.size(db):
            raise RiffleError(f"Every source in {report.name} is {reason}. Use other sentences as {report.role}.")
    else:
        clashes = incoming.in_evaluation_sets(db, project.id)
        reason = "in the dev or test set, so never selected or trained on"
    for clash in clashes:
        report.leave_out(names[clash.file], clash.file_row, reason)


def _note_disagreements(db: Database, project: Project, files: Sequence[NewImport], report: ImportReport) -> None:
    replaced = [file.previous_id for file in files if file.previous_id]
    example = ""
    for pair, in_use in incoming.beside_text_in_use(db, project.id, replaced):
        if normalize(pair.target) != normalize(in_use):
            report.disagreements += 1
            place = report.place(files[pair.file].name, pair.file_row)
            example = example or f"{place} has {pair.target!r:.80} for {in_use!r:.80}."
    if example:
        verb = "disagrees" if report.disagreements == 1 else "disagree"
        count = counted(report.disagreements, "translation")
        report.warnings.append(
            f"{count} {verb} with the text in use. {example} {_WHO_WINS.get(report.role, '')}".strip()
        )


def _note_doubtful_pairs(db: Database, project: Project, names: list[str], report: ImportReport) -> None:
    if report.role in PAIRED_ROLES:
        for row in incoming.second_translations(db):
            report.leave_out(names[row.file], row.file_row, "another translation of an earlier row's source")
    if not (pairs := incoming.pairs(db, COLUMN_CHECKED_PAIRS)):
        return
    source_lang, target_lang = project.source_lang, project.target_lang
    known = segments.some_texts(db, project.id, "pool", KNOWN_SOURCES)
    report.warnings += column_warnings([(pair.text, pair.target) for pair in pairs], source_lang, target_lang, known)
    checked = pairs[:CHECKED_PAIRS]
    suspect = [
        (pair, found[0])
        for pair in checked
        if (
            found := check_translation(
                pair.text,
                pair.target,
                source_lang=source_lang,
                target_lang=target_lang,
                patterns=project.settings.code_patterns,
                also_source=pair.also_source,
            )
        )
    ]
    if suspect:
        examples = " ".join(f"{report.place(names[p.file], p.file_row)}: {found.message}" for p, found in suspect[:3])
        report.warnings.append(
            f"Suspect, but kept: {len(suspect):,} of {counted(len(checked), 'pair')} checked. {examples}"
        )
