"""Writing the files of a delivery, all or none of them."""

from collections import Counter
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from ....integration import formats
from ....integration.formats import FormatError, Rendering, Unit
from ....integration.formats.errors import naming
from ...loop.context import Loop
from ...loop.models.level_doubt import level_doubt
from ...loop.models.suggesting import ProjectModel
from ...store import delivered_messages, doubts, written_files
from ...store.copies import sha256_of
from ...store.projects import Project
from ...translation.pipeline import Suggestion
from ...wording import counted
from ..overwriting import put_in_place
from . import names, texts
from .report import Delivery, DeliveryReport
from .summary import Tally, summary_of
from .texts import Document


def write_files(
    loop: Loop, wanted: list[tuple[Project, Document, Path]], out: Path, min_confidence: float | None
) -> Delivery:
    reports: list[tuple[Path, DeliveryReport]] = []
    decoded, tallies = 0, []
    with naming(out), TemporaryDirectory(prefix=".riffle-", dir=out) as scratch:
        for project in {project.id: project for project, _, _ in wanted}.values():
            own = [(document, path) for owner, document, path in wanted if owner.id == project.id]
            champion = ProjectModel(loop, project, "delivery")
            least = project.settings.min_confidence if min_confidence is None else min_confidence
            made = texts.suggestions(loop.db, project, [document for document, _ in own], champion, least)
            decoded += champion.decoded
            texts.record(loop.db, project, [document for document, _ in own], made)
            trusts_confidence = level_doubt(loop.db, loop.fresh(project)) is not None
            for (document, path), suggestions in zip(own, made, strict=True):
                loop.progress("writing", len(reports), len(wanted))
                own_least = document.least_confidence(least)
                tallies.append(_tally(document, suggestions, own_least, trusts_confidence))
                report = _write_file(loop, project, document, suggestions, Path(scratch), path, own_least)
                reports.append((path, report.model_copy(update=dict(summary_of(tallies[-1:])))))
        translations = [
            (checksum, project.target_lang)
            for project, document, path in wanted
            if names.loses_sources(path)
            if (checksum := sha256_of(Path(scratch, path)))
            != sha256_of(loop.workspace.folder("imports") / document.file.file)
        ]
        edited = {
            (out / path, sha256_of(document.opened.target_path))
            for _, document, path in wanted
            if document.opened.target_path
        }
        kept = put_in_place(loop.db, {out / path: Path(scratch, path) for path, _ in reports}, edited)
    written_files.record_translations(loop.db, translations)
    doubts.record(loop.db, (each for _, document, _ in wanted for each in document.chosen))
    files = [
        report.model_copy(update={"kept_as": str(kept[out / path])}) if out / path in kept else report
        for path, report in reports
    ]
    return Delivery(
        **dict(summary_of(tallies)),
        files=files,
        human=sum(file.human for file in files),
        machine=sum(file.machine for file in files),
        untranslated=sum(file.untranslated for file in files),
        to_check=sum(len({row for row, _ in file.problems if row}) for file in files),
        decoded=decoded,
    )


def _write_file(
    loop: Loop,
    project: Project,
    document: Document,
    suggestions: list[Suggestion],
    folder: Path,
    path: Path,
    least: float,
) -> DeliveryReport:
    file, renderings = document.file, list(map(partial(_rendering, least=least), document.units, suggestions))
    (folder / path).parent.mkdir(parents=True, exist_ok=True)
    try:
        opened = (
            _with_siblings_work(document, folder / path)
            if names.holds_all_languages(file) and (folder / path).exists()
            else document.opened
        )
        done = formats.write_document(opened, folder / path, renderings)
    except FormatError as error:
        error.file = file.name
        raise
    if formats.named_format(path).has_keys:
        written = zip(document.units, suggestions, renderings, strict=True)
        delivered_messages.record(
            loop.db,
            project.id,
            (
                (unit, text.text.strip() or unit.source, text.human and not text.problem)
                for unit, each, text in written
                if each.origin not in ("file", "unfinished")
            ),
        )
    origins: Counter[str] = Counter(each.origin for each in suggestions if not _is_too_unsure(each, least))
    pairs = zip(document.units, suggestions, strict=True)
    confidences = [(unit.row, each.confidence) for unit, each in pairs if each.origin == "model"]
    delivered = [confidence for _, confidence in confidences if confidence >= least]
    untranslated_rows = sorted({row for row, confidence in confidences if confidence < least})
    if document.is_people_only and untranslated_rows:
        note = f"It is for people only, so {counted(done.untranslated, 'unit')} with no person's text stayed as before."
        done.problems.insert(0, (0, note))
    return DeliveryReport(
        people_only=document.is_people_only,
        project=project.name,
        file=file.name,
        out=path.as_posix(),
        confidence=round(fmean(delivered), 3) if delivered else None,
        confidences=[] if document.is_people_only else confidences,
        untranslated_rows=untranslated_rows,
        origins=origins,
        **asdict(done),
    )


def _with_siblings_work(document: Document, path: Path) -> formats.Document:
    """The same file as a sibling has just delivered it. Its units keep the rows that they have in the original."""
    opened = replace(document.opened, path=path)
    for unit, original in zip(opened.units(), document.units, strict=True):
        unit.row = original.row
    return opened


def _tally(document: Document, suggestions: list[Suggestion], least: float, trusts_confidence: bool) -> Tally:
    tally = Tally()
    for unit, each in zip(document.units, suggestions, strict=True):
        tally.add(unit.source, each, is_left_out=_is_too_unsure(each, least), trusts_confidence=trusts_confidence)
    return tally


def _is_too_unsure(suggestion: Suggestion, least: float) -> bool:
    return suggestion.origin == "model" and suggestion.confidence < least


def _rendering(unit: Unit, suggestion: Suggestion, least: float) -> Rendering:
    """A finished text that --retranslate has reopened is not kept as it is, since it needs a mark."""
    if _is_too_unsure(suggestion, least):
        return Rendering.none_for(unit)
    own = {"file": unit.target, "unfinished": unit.unfinished}.get(suggestion.origin)
    problem = " ".join(suggestion.problems) or None
    confidence = suggestion.confidence if suggestion.origin == "model" else None
    return Rendering(suggestion.text, suggestion.is_by_people, problem, suggestion.text == own, confidence)
