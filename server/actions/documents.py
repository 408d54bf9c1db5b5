"""Delivering one file, or every current file, in the target language."""

from collections.abc import Sequence
from pathlib import Path

from ...integration import formats
from ...integration.formats.errors import naming
from ..errors import Conflict, RiffleError
from ..loop.context import Loop
from ..store import imports
from ..store.copies import fingerprint_of, sha256_of
from ..store.database import Database
from ..store.imports import Import
from ..store.projects import Project
from .adding.report import FileLeftOut
from .delivering import names, texts
from .delivering.report import Delivery, DeliveryReport
from .delivering.writing import write_files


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
    return write_files(loop, wanted, out.parent, min_confidence)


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
    return write_files(loop, wanted, out, min_confidence).model_copy(update={"left_out": left_out})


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
