"""Adding files and folders, and taking them out again."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from ..wording import counted
from . import options
from .effects import DryRun, show_effects
from .options import AsJson, Import, Name, NameOrGroup
from .output import progress_bar, say, show_items, show_json, tell

if TYPE_CHECKING:
    from ..actions.adding.report import ImportReport, UnitChanges

commands = Typer()
imports = Typer(name="import", help="List the added files, set a priority, or take one back.")

MOST_LISTED = 20


@commands.command()
def add(
    name: NameOrGroup,
    file: Annotated[
        Path,
        Argument(metavar="FILE_OR_FOLDER", help="A file in any format that Riffle reads, a folder or a zip."),
    ],
    target_file: Annotated[
        Path | None,
        Argument(metavar="[TARGET_FILE]", help="The same lines or messages in the target language, if you have them."),
    ] = None,
    role: Annotated[
        Literal["pool", "labeled", "memory", "dev", "test", "background", "aim", "monolingual"],
        Option(
            "--as",
            case_sensitive=False,
            help="What it is for. 'pool' is text to translate, and the others are explained above.",
        ),
    ] = "pool",
    replace: Annotated[
        bool, Option("--replace", help="Add it as the next version of the file with the same name.")
    ] = False,
    retranslate: Annotated[
        bool, Option("--retranslate", help="Count the translations in it as unfinished, so that they can be bought.")
    ] = False,
    include: Annotated[
        list[str] | None,
        Option(metavar="GLOB", help="Add only a folder's files that fit this pattern, such as '*.po'."),
    ] = None,
    exclude: Annotated[
        list[str] | None, Option(metavar="GLOB", help="Leave out a folder's files that fit this pattern.")
    ] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Show what it would do, and store nothing.")] = False,
    licence: Annotated[
        str | None, Option("--licence", "--license", help="The text's licence, which an exported model's card names.")
    ] = None,
    split_sentences: options.SplitSentences = False,
    encoding: options.Encoding = None,
    source_column: options.SourceColumn = None,
    target_column: options.TargetColumn = None,
    header: options.Header = None,
    separator: options.Separator = None,
    sheet: options.Sheet = None,
    as_json: AsJson = False,
) -> None:
    """Add a file or a folder to a project.

    By default, it is text to translate. Translations that it already has are kept and learned from, and are not
    bought again. If anything is wrong with it, nothing is added.

    Add a folder again when its files have changed, and it becomes the next version. For a single file, give
    --replace.

    Use --as for anything else. 'labeled' is translations to train on, and 'memory' is old translations only to look
    up. 'dev' is translations on which Riffle chooses the best model, and 'test' is those on which it reports a
    score; neither is trained on. 'background' is translations on another subject, 'aim' is a sample of the text
    that matters most, and 'monolingual' is text in the target language.
    """
    from ..actions.imports import add
    from .groups import open_projects

    workspace, (project, *siblings) = open_projects(name)
    reading = options.read_options(**locals())
    with progress_bar() as progress:
        report = add(
            *(workspace, project, file, target_file),
            role=role,
            options=reading,
            licence=licence,
            replace=replace,
            retranslate=retranslate,
            include=include or (),
            exclude=exclude or (),
            siblings=siblings,
            dry_run=dry_run,
            progress=progress,
        )
    if as_json:
        return show_json(report)
    for each in (report, *report.siblings):
        if siblings:
            say(f"{each.project}:")
        _show_report(each, dry_run)


@imports.command("list")
def list_imports(name: Name, as_json: AsJson = False) -> None:
    """List the added files, with their earlier versions."""
    from ..reports.records import list_imports
    from .opening import open_project

    workspace, project = open_project(name)
    listed = list_imports(workspace.db, project).items
    columns = "id", "name", "role", "state", "retracted", "units", "segments", "words", "priority", "licence"
    show_items(listed, as_json, *columns)


@imports.command()
def undo(name: NameOrGroup, document: Import, dry_run: DryRun = False) -> None:
    """Take back a file or a folder that was added.

    If it had an earlier version, that becomes current again. Translations that were paid for stay.
    """
    from ..actions.imports import undo_in_all
    from .groups import open_projects
    from .opening import train_unless_served

    workspace, projects = open_projects(name)
    for project, retraction in zip(projects, undo_in_all(workspace, projects, document, dry_run=dry_run), strict=True):
        subject = retraction.subject.replace("undone folder", "last add of the folder", 1).replace("the undone", "the")
        say(f"{'Would take' if dry_run else 'Took'} out {subject}{f' from {project.name}' * (len(projects) > 1)}.")
        if retraction.restored:
            verb = "would be" if dry_run else "is"
            say(f"The earlier version of {_some(retraction.restored)} {verb} current again.")
        show_effects(retraction.effects)
        if retraction.rebuild and not dry_run:
            train_unless_served(workspace, project)


@imports.command()
def reread(name: Name, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Read again the files that an older Riffle read.

    Their finished translations are then used, and are not bought again. Run it when `riffle status` asks you to.
    """
    from ..actions.imports import read_again
    from .opening import open_project

    with progress_bar() as progress:
        reports = read_again(*open_project(name), progress, dry_run=dry_run)
    if as_json:
        return show_json(reports)
    for report in reports:
        _show_report(report, dry_run)
    if not reports:
        say("Every file is read in the present way already.")


def _show_report(report: "ImportReport", dry_run: bool) -> None:
    if dry_run and report.preview:
        used = [name for name in ("target", "context", "note") if any(getattr(row, name) for row in report.preview)]
        show_items(report.preview, False, *["file"] * report.is_folder, "row", "source", *used)
    say(*_summary(report, dry_run))
    by_reason = defaultdict(list)
    for file in report.files_left_out:
        by_reason[file.reason].append(file.path)
    reasons = list(by_reason.items())
    say(*(f"Left out ({reason}): {_some(paths)}." for reason, paths in reasons[:MOST_LISTED]))
    if more := sum(len(paths) for _, paths in reasons[MOST_LISTED:]):
        say(f"Left out {more:,} more, which --json lists.")
    if report.restored_copies:
        verb = "Would restore" if dry_run else "Restored"
        say(f"{verb} the workspace's lost copy of {_some(report.restored_copies)}.")
    for omission in report.left_out:
        places = [f"{file} row {row}" for file, row in zip(omission.files, omission.rows, strict=False)]
        rows = ", ".join(places) or f"row {', '.join(map(str, omission.rows))}"
        say(
            f"Left out {omission.count:,}: {omission.reason} ({rows}{', ...' * (omission.count > len(omission.rows))})."
        )
    if not report.already_imported:
        show_effects(report.effects)
    tell(*(f"Warning: {warning}" for warning in report.warnings))


def _summary(report: "ImportReport", dry_run: bool) -> list[str]:
    if report.already_imported:
        if not report.is_folder and (other := report.files[0].path).rpartition("/")[2] != report.name:
            return [f"{report.name} is the same as {other}, which was added as {report.role}, so no text is added."]
        return [f"{report.name} was added as {report.role} before and is unchanged, so no text is added."]
    verb = "Would add" if dry_run else "Added" if report.is_folder else f"Import {report.id}: added"
    what = f"the next version of {report.name}" if report.changes else report.name
    size = f"{counted(report.units, 'unit')}, {counted(report.segments, 'distinct segment')}"
    known = f" The project had {report.known_segments:,} of them already." if report.known_segments else ""
    lines = [f"{verb} {what} as {report.role}: {size}, {counted(report.words, 'word')}.{known}"]
    if report.is_folder:
        states = Counter(file.state for file in report.files)
        lines.append(f"Files: {', '.join(f'{count:,} {state}' for state, count in states.items())}.")
    if report.changes:
        lines.append(f"Units: {_changes(report.changes)}.")
        touched = [file for file in report.files if file.state != "unchanged"] if report.is_folder else []
        lines += [f"  {file.path} ({file.state}): {_changes(file.units)}" for file in touched[:MOST_LISTED]]
        lines += [f"  and {len(touched) - MOST_LISTED:,} more, which --json lists"] * (len(touched) > MOST_LISTED)
    if targets := [file.translations_from for file in report.files if file.translations_from]:
        lines.append(f"Translations were read from {_some(targets)}.")
    if report.finished:
        lines.append(f"Finished already, so learned and not bought: {counted(report.finished, 'unit')}.")
    if report.unfinished:
        lines.append(f"With an unfinished translation, so still for sale: {counted(report.unfinished, 'unit')}.")
    return lines


def _changes(units: "UnitChanges") -> str:
    return f"{units.new:,} new, {units.changed:,} changed, {units.gone:,} gone"


def _some(paths: list[str]) -> str:
    more = f" and {len(paths) - MOST_LISTED:,} more, which --json lists" if len(paths) > MOST_LISTED else ""
    return ", ".join(paths[:MOST_LISTED]) + more
