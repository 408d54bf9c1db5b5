"""Delivering one file, or every current file, in the target language."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

from pydantic import Field

from ...integration import formats
from ...integration.formats import FormatError, Rendering, Unit
from ...integration.formats.errors import naming
from ..errors import Conflict, RiffleError
from ..loop.context import Loop
from ..loop.models.level_doubt import level_doubt
from ..loop.models.suggesting import ProjectModel
from ..store import delivered_messages, doubts, imports, written_files
from ..store.copies import fingerprint_of, sha256_of
from ..store.database import Database
from ..store.imports import Import
from ..store.projects import Project
from ..translation.pipeline import Suggestion
from ..wording import counted
from .adding.report import FileLeftOut
from .delivering import names, texts
from .delivering.summary import Summary, Tally, summary_of
from .delivering.texts import Document
from .overwriting import put_in_place


class DeliveryReport(Summary):
    project: str
    file: str
    out: str = Field(description="Where it was written, within the delivered folder if there is one.")
    human: int = Field(description="Units with people's text, those to check included.")
    machine: int
    untranslated: int = Field(description="Units left as they were, as the model was less sure than was asked.")
    people_only: bool = Field(default=False, description="If so, every unit with no person's text is untranslated.")
    untranslated_rows: list[int]
    confidence: float | None = Field(description="The mean over the machine texts that were delivered.")
    confidences: list[tuple[int, float]] = Field(description="The row and the confidence of every machine text.")
    origins: dict[str, int] = Field(description="How many texts have each origin. Each plural form counts.")
    problems: list[tuple[int, str]] = Field(description="The row and the reason, for each that needs a check.")
    machine_rows: list[int] = Field(description="Plain text has no marks, so this is the only record of them there.")
    kept_as: str | None = Field(default=None, description="Where the file that was in its way now is.")


class Delivery(Summary):
    files: list[DeliveryReport]
    left_out: list[FileLeftOut] = Field(default=[])
    human: int
    machine: int
    untranslated: int
    to_check: int = Field(description="Rows that need a check.")
    decoded: int = Field(description="Sources that the model translated for this delivery, and not for an earlier one.")


def deliver(
    loop: Loop, project: Project, id_or_name: int | str, out: Path, min_confidence: float | None = None
) -> DeliveryReport:
    return deliver_one(loop, project, id_or_name, out, min_confidence).files[0]


def deliver_one(
    loop: Loop, project: Project, id_or_name: int | str, out: Path, min_confidence: float | None = None
) -> Delivery:
    """Without `min_confidence`, the project's setting of that name counts."""
    with loop.db.read():
        file = _meant(loop.db, project, id_or_name)
        if file.role == "monolingual":
            raise RiffleError(f"{file.name} is in the target language already. Deliver a file of source text.")
        formats.check_delivery(Path(file.name), file.options, out)
        wanted = [(project, texts.document(loop.workspace, project, file), Path(out.name))]
    return _write(loop, wanted, out.parent, min_confidence)


def deliver_all(
    loop: Loop,
    projects: Sequence[Project],
    out: Path,
    pattern: str | None = None,
    min_confidence: float | None = None,
    *,
    report: Path | None = None,
) -> Delivery:
    """Rebuild the current files to translate of one project, or of siblings. All of them are written, or none.

    `report` is where the caller will write its report, so no file may go there.
    """
    places: dict[Path, list[tuple[Project, Import]]] = {}
    left_out = []
    with loop.db.read():
        for project in projects:
            files = [file for file in imports.current(loop.db, project.id) if file.role == "pool"]
            newest = {file.name: file for file in files}
            left_out += [
                FileLeftOut(
                    path=file.name, reason=f"a newer file has the name of import {file.id}, so deliver that by its id"
                )
                for file in files
                if file is not newest[file.name]
            ]
            for name, file in sorted(newest.items()):
                if not formats.is_deliverable(Path(name), file.options):
                    left_out.append(FileLeftOut(path=name, reason="its format cannot be delivered, only exported"))
                    continue
                path = Path(names.path_by(pattern, project, file, is_group=len(projects) > 1))
                formats.check_delivery(Path(name), file.options, path)
                sharing = places.setdefault(path, [])
                if other := next((each for each in sharing if not _can_share(loop, each, (project, file))), None):
                    raise RiffleError(
                        f"{other[1].name} of {other[0].name} and {name} of {project.name} would both be written to "
                        f"{path}. Give a pattern that tells them apart, such as {names.TREE_FOR_EACH_LANGUAGE}."
                    )
                if report and (out / path).resolve().is_relative_to(report.resolve()):
                    raise RiffleError(f"{name} would be written to {out / path}. Give --report a file of its own.")
                sharing.append((project, file))
        if not places:
            raise Conflict(f"{projects[0].name} has no file that can be delivered. Add some, or export its text.")
        wanted = [
            (project, texts.document(loop.workspace, project, file), path)
            for path, sharing in places.items()
            for project, file in sharing
        ]
    with naming(out):
        out.mkdir(parents=True, exist_ok=True)
    return _write(loop, wanted, out, min_confidence).model_copy(update={"left_out": left_out})


def _can_share(loop: Loop, *files: tuple[Project, Import]) -> bool:
    """Whether siblings have the same version of a file that takes all of their languages."""
    if not all(names.holds_all_languages(file) for _, file in files) or files[0][0].id == files[1][0].id:
        return False
    return len({sha256_of(loop.workspace.folder("imports") / file.file) for _, file in files}) == 1


def _meant(db: Database, project: Project, id_or_name: int | str) -> Import:
    """A path that Riffle does not know means the import with the name and the bytes of the file that lies there."""
    try:
        return imports.find(db, project, id_or_name, prefer="pool")
    except RiffleError:
        path = Path(str(id_or_name))
        for file in reversed(imports.current(db, project.id)):
            with naming(path):
                is_namesake = file.role == "pool" and file.name == path.name and path.is_file()
                if is_namesake and file.fingerprint == fingerprint_of(file.role, file.options, path):
                    return file
        raise


def _write(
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
