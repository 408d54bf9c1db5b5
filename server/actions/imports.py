"""Adding a file or a folder to a project, all or nothing, and taking it out again."""

import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from pydantic import Field

from ...integration.formats import ReadOptions
from ...training.progress import Progress, silent
from ..errors import NotFound, RiffleError
from ..store import imports
from ..store import retractions as stored_retractions
from ..store.database import Database
from ..store.imports import PAIRED_ROLES, Role
from ..store.projects import Project
from ..workspace import Workspace
from . import retractions
from .adding import folders
from .adding.addition import Addition
from .adding.intake import How, Intake
from .adding.report import ImportReport
from .groups import watching_all


class Undone(retractions.Retraction):
    restored: list[str] = Field(
        default=[], exclude=True, description="The files whose earlier version is current again."
    )


def add(
    workspace: Workspace,
    project: Project,
    path: Path,
    target_path: Path | None = None,
    *,
    role: Role = "pool",
    options: ReadOptions | None = None,
    licence: str | None = None,
    replace: bool = False,
    retranslate: bool = False,
    include: Sequence[str] = (),
    exclude: Sequence[str] = (),
    siblings: Sequence[Project] = (),
    dry_run: bool = False,
    progress: Progress = silent,
) -> ImportReport:
    """Add a file, a folder or a zipped folder to the project and to its `siblings`: to all of them, or to none.

    A folder that was added before, or a file with `replace`, becomes the next version.
    What is unchanged changes nothing.
    """
    _check_choices(path, target_path, role, retranslate, [*include, *exclude], bool(siblings))
    with ExitStack() as stack:
        stack.enter_context(_changing_files(workspace, [project, *siblings], dry_run))
        folder = (
            stack.enter_context(folders.opened(workspace, path, include, exclude)) if folders.is_folder(path) else None
        )
        additions = []
        for each in (project, *siblings):
            languages = [other.target_lang for other in (project, *siblings) if other is not each]
            how = How(role, _reading_options(each, role, options), licence, replace, retranslate, languages, dry_run)
            intake = Intake(workspace, each, folder.name if folder else path.name, how)
            intake.take_folder(folder) if folder else intake.take_file(path, target_path)
            additions.append(addition := Addition(workspace, intake))
            addition.stage(progress, dry_run=dry_run)
        if not dry_run:
            with workspace.db.write():
                for addition in additions:
                    addition.activate()
    first, *others = (addition.report for addition in additions)
    return first.model_copy(update={"siblings": others})


def read_again(
    workspace: Workspace, project: Project, progress: Progress = silent, *, dry_run: bool = False
) -> list[ImportReport]:
    """Make each file to translate that an older release read into its own next version, so that its finished
    translations, contexts and plural forms count. All of them are, or none."""
    with _changing_files(workspace, [project], dry_run):
        additions = []
        for file in imports.current(workspace.db, project.id):
            if file.role == "pool" and not file.has_every_unit:
                intake = Intake(workspace, project, file.name, How(options=file.options))
                intake.take_stored(file)
                additions.append(addition := Addition(workspace, intake))
                addition.stage(progress, dry_run=dry_run)
        with workspace.db.write():
            for addition in [] if dry_run else additions:
                addition.activate()
    return [addition.report for addition in additions]


def undo(
    workspace: Workspace, project: Project, id_or_name: int | str, *, dry_run: bool = False
) -> retractions.Retraction:
    """Take back a file's version, or the last add of a folder. What it replaced is current again.

    Its text leaves the pool and its own translations are retracted. Translations that were paid for stay.
    """
    return undo_in_all(workspace, [project], id_or_name, dry_run=dry_run)[0]


def undo_in_all(
    workspace: Workspace, group: Sequence[Project], id_or_name: int | str, *, dry_run: bool = False
) -> list[Undone]:
    """In every one of the projects, or in none."""
    with _changing_files(workspace, group, dry_run), watching_all(workspace.db, group, dry_run=dry_run) as seen:
        done = [_undo(workspace.db, project, id_or_name) for project in group]
    return [each.model_copy(update={"effects": effect}) for each, effect in zip(done, seen, strict=True)]


def _undo(db: Database, project: Project, id_or_name: int | str) -> Undone:
    try:
        file = imports.find(db, project, id_or_name)
        if str(file.id) == id_or_name and _last_addition(db, project, str(file.id)):
            raise RiffleError(
                f"{file.id} is both a folder's name and an import's id. "
                f"Write {file.id}/ for the folder, or {file.name} for the import."
            )
        subject = f"the undone import {file.id} ({file.name})"
        undone, restored = [file.id], [file.previous_id] if file.previous_id else []
    except NotFound:
        if (addition := _last_addition(db, project, str(id_or_name))) is None:
            raise
        subject = f"the undone folder {Path(str(id_or_name)).name}"
        undone, restored = imports.changed_by(db, project.id, addition)
    imports.undo(db, undone, restored)
    done, ids = (
        retractions.take_back(db, project, subject, stored_retractions.work_of_imports(db, undone)),
        set(restored),
    )
    return Undone(**dict(done), restored=[file.name for file in imports.current(db, project.id) if file.id in ids])


def in_languages(project: Project, options: ReadOptions | None) -> ReadOptions:
    languages = {"source_lang": project.source_lang, "target_lang": project.target_lang}
    return (options or ReadOptions()).model_copy(update=languages)


def _reading_options(project: Project, role: Role, options: ReadOptions | None) -> ReadOptions:
    options = in_languages(project, options).model_copy(update={"need_targets": role in PAIRED_ROLES})
    if role == "monolingual":
        return options.model_copy(update={"source_lang": project.target_lang, "target_lang": project.source_lang})
    return options


def _check_choices(
    path: Path, target_path: Path | None, role: Role, retranslate: bool, patterns: list[str], is_group: bool
) -> None:
    if folders.is_folder(path) and target_path:
        raise RiffleError("A second file goes with one text file, and not with a folder. Add the folder alone.")
    if patterns and not folders.is_folder(path):
        raise RiffleError(f"Patterns choose among a folder's files, and {path.name} is no folder. Leave them out.")
    if retranslate and role != "pool":
        raise RiffleError(f"Only text to translate can be retranslated. Add it as pool, and not as {role}.")
    if is_group and (target_path or role == "monolingual"):
        raise RiffleError("That text is in one target language. Add it to that language's project, not to the group.")


def _last_addition(db: Database, project: Project, given: str) -> int | None:
    known = imports.source_folders(db, project.id)
    fitting = [each for each in known if each == Path(given).resolve().as_posix()] or [
        each for each in known if f"/{each}".endswith(f"/{given.rstrip('/').removesuffix('.zip')}")
    ]
    if len(fitting) > 1:
        raise RiffleError(f"{given!r:.80} fits several folders: {', '.join(fitting)}. Give the whole path.")
    return imports.last_addition(db, project.id, fitting[0]) if fitting else None


@contextmanager
def _changing_files(workspace: Workspace, changed: Sequence[Project], dry_run: bool) -> Iterator[None]:
    """One add at a time in a project. Afterwards, what this one or a crashed one left unfinished is deleted."""
    with ExitStack() as stack:
        for project_id in sorted(project.id for project in changed):
            stack.enter_context(workspace.lock(f"imports-{project_id}"))
            stack.callback(_clear_unfinished, workspace, project_id, dry_run)
        yield


def _clear_unfinished(workspace: Workspace, project_id: int, dry_run: bool) -> None:
    if not dry_run:
        imports.delete_unfinished(workspace.db, project_id)
    kept = set(imports.copy_folders(workspace.db))
    for folder in workspace.folder("imports").glob(f"{project_id}-*"):
        if folder.name not in kept:
            shutil.rmtree(folder)
