"""Files in and out."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from .options import (
    AsJson,
    Encoding,
    Header,
    Name,
    Out,
    Separator,
    Sheet,
    SourceColumn,
    SplitSentences,
    TargetColumn,
    read_options,
)
from .output import progress_bar, say, show_items, show_json, tell

if TYPE_CHECKING:
    from ..actions.adding.report import ImportReport

commands = Typer()
imports = Typer(name="import", help="List a project's imports, or undo one.")
glossary = Typer(name="glossary", help="Set, show or clear a project's glossary.")

Import = Annotated[str, Argument(metavar="IMPORT", help="An import's id, or its file's name.")]


@commands.command()
def add(
    name: Name,
    file: Annotated[Path, Argument(metavar="FILE", help="Text, CSV, TSV, XLSX, JSON Lines, TMX, XLIFF, PO or DOCX.")],
    target_file: Annotated[Path | None, Argument(metavar="[TARGET_FILE]", help="FILE's lines, translated.")] = None,
    role: Annotated[
        Literal["pool", "labeled", "dev", "test", "background", "aim", "monolingual"],
        Option(
            "--as",
            case_sensitive=False,
            help="Its use; aim is a sample of what matters, and monolingual is target-language text.",
        ),
    ] = "pool",
    dry_run: Annotated[bool, Option("--dry-run", help="Show how it is read, and store nothing.")] = False,
    licence: Annotated[str | None, Option("--licence", "--license", help="For the model card.")] = None,
    split_sentences: SplitSentences = False,
    encoding: Encoding = None,
    source_column: SourceColumn = None,
    target_column: TargetColumn = None,
    header: Header = None,
    separator: Separator = None,
    sheet: Sheet = None,
    as_json: AsJson = False,
) -> None:
    """Add a file to a project: all of it, or nothing."""
    from ..actions.imports import add
    from .opening import open_project

    workspace, project = open_project(name)
    options = read_options(**locals())
    how = {"role": role, "options": options, "licence": licence, "dry_run": dry_run}
    with progress_bar() as progress:
        report = add(workspace, project, file, target_file, progress=progress, **how)
    show_json(report) if as_json else _show_report(report, dry_run)


@commands.command()
def export(
    name: Name,
    what: Annotated[
        Literal["pool", "labeled", "dev", "test", "background", "synthetic", "model"], Argument(case_sensitive=False)
    ],
    out: Annotated[Path, Option("--out", help="A file, whose extension sets the format; for a model, a folder.")],
    model_format: Annotated[
        Literal["transformers", "ctranslate2"], Option("--format", case_sensitive=False, help="For a model.")
    ] = "transformers",
) -> None:
    """Write a project's text, or its champion with a model card."""
    from ..actions import exports
    from ..wording import counted
    from .opening import inline_loop, open_project

    workspace, project = open_project(name)
    if what != "model":
        return say(f"Wrote {counted(exports.export_text(workspace.db, project, what, out), 'segment')} to {out}.")
    with inline_loop(workspace) as loop:
        notices = exports.export_model(loop, project, out, model_format)
    tell(*notices)
    say(f"Wrote the model and its card to {out}.")


@commands.command()
def deliver(name: Name, document: Import, out: Out) -> None:
    """Rebuild an imported document in the target language."""
    from ..actions.documents import deliver
    from ..wording import ranges
    from .opening import inline_loop, open_project

    workspace, project = open_project(name)
    with inline_loop(workspace) as loop:
        report = deliver(loop, project, document, out)
    say(f"Wrote {out}: {report.human:,} translated by people, {report.machine:,} by the model.")
    if report.machine_rows and out.suffix.lower() == ".txt":
        say(f"Plain text has no marks. The model's lines are: {ranges(report.machine_rows)}.")
    say(*(f"Check row {row}: {problem}" for row, problem in report.problems))


@imports.command("list")
def list_imports(name: Name, as_json: AsJson = False) -> None:
    """List the files that were added."""
    from ..reports.records import list_imports
    from .opening import open_project

    workspace, project = open_project(name)
    listed = list_imports(workspace.db, project).items
    show_items(listed, as_json, "id", "name", "role", "state", "units", "segments", "words", "licence")


@imports.command()
def undo(name: Name, document: Import) -> None:
    """Take a file out again. Translations that were paid for stay."""
    from ..actions.imports import undo
    from .opening import open_project, train_unless_served

    workspace, project = open_project(name)
    retraction = undo(workspace, project, document)
    say(f"Took out {retraction.subject}.")
    if retraction.rebuild:
        train_unless_served(workspace, project)


@glossary.command("set")
def set_glossary(
    name: Name,
    file: Annotated[Path, Argument(metavar="FILE", help="A sheet with the columns source, target and maybe note.")],
    encoding: Encoding = None,
    source_column: SourceColumn = None,
    target_column: TargetColumn = None,
    header: Header = None,
    separator: Separator = None,
    sheet: Sheet = None,
) -> None:
    """Make a file's terms the glossary."""
    from ..actions.glossary import replace
    from ..wording import counted
    from .opening import open_project

    workspace, project = open_project(name)
    count = replace(workspace.db, project, file, read_options(**locals()))
    say(f"The glossary has {counted(count, 'term')}.")


@glossary.command("list")
def list_terms(name: Name, as_json: AsJson = False) -> None:
    """Show the terms."""
    from ..reports.records import list_terms
    from .opening import open_project

    workspace, project = open_project(name)
    show_items(list_terms(workspace.db, project).items, as_json, "source", "target", "note")


@glossary.command()
def clear(name: Name) -> None:
    """Remove every term."""
    from ..actions.glossary import clear
    from .opening import open_project

    workspace, project = open_project(name)
    clear(workspace.db, project)
    say("The glossary is empty.")


def _show_report(report: "ImportReport", dry_run: bool) -> None:
    from ..wording import counted

    if dry_run:
        used = [name for name in ("target", "context", "note") if any(getattr(row, name) for row in report.preview)]
        show_items(report.preview, False, "row", "source", *used)
    if report.already_imported:
        return say(f"{report.name} was added as {report.role} before, so no text is added.")
    verb = "Would add" if dry_run else f"Import {report.id}: added"
    known = f" The project had {report.known_segments:,} of them already." if report.known_segments else ""
    size = f"{counted(report.units, 'unit')}, {counted(report.segments, 'distinct segment')}"
    say(f"{verb} {report.name} as {report.role}: {size}, {counted(report.words, 'word')}.{known}")
    for omission in report.left_out:
        rows = ", ".join(map(str, omission.rows)) + (", ..." if omission.count > len(omission.rows) else "")
        say(f"Left out {omission.count:,}: {omission.reason} (row {rows}).")
    tell(*(f"Warning: {warning}" for warning in report.warnings))
