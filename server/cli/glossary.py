"""`riffle glossary`: a project's agreed terms."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Typer

from .effects import DryRun
from .options import (
    AsJson,
    Encoding,
    Header,
    Name,
    Separator,
    Sheet,
    SourceColumn,
    TargetColumn,
    read_options,
)
from .output import say, show_items, show_json, tell

if TYPE_CHECKING:
    from ..actions.glossary import GlossarySize

glossary = Typer(name="glossary", help="Manage the terms that translations must use.")


@glossary.command("set")
def set_glossary(
    name: Name,
    file: Annotated[
        Path,
        Argument(
            metavar="FILE",
            help="A TBX file, or a sheet with source and target columns. It may have note and status too.",
        ),
    ],
    encoding: Encoding = None,
    source_column: SourceColumn = None,
    target_column: TargetColumn = None,
    header: Header = None,
    separator: Separator = None,
    sheet: Sheet = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Replace the glossary with the terms in a file."""
    from ..actions.glossary import replace
    from .opening import open_project

    workspace, project = open_project(name)
    _show(replace(workspace.db, project, file, read_options(**locals()), dry_run=dry_run), as_json)


@glossary.command("list")
def list_terms(name: Name, as_json: AsJson = False) -> None:
    """List the glossary's terms."""
    from ..reports.records import list_terms
    from .opening import open_project

    workspace, project = open_project(name)
    show_items(list_terms(workspace.db, project).items, as_json, "source", "target", "rule", "note")


@glossary.command()
def clear(name: Name, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Remove every term from the glossary."""
    from ..actions.glossary import clear
    from .opening import open_project

    workspace, project = open_project(name)
    _show(clear(workspace.db, project, dry_run=dry_run), as_json)


@glossary.command()
def undo(name: Name, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Bring back the glossary that was last replaced.

    This also works after `riffle glossary clear`.
    """
    from ..actions.glossary import undo
    from .opening import open_project

    workspace, project = open_project(name)
    _show(undo(workspace.db, project, dry_run=dry_run), as_json)


def _show(change: "GlossarySize", as_json: bool) -> None:
    from ..wording import counted

    if as_json:
        return show_json(change)
    tell(*change.warnings)
    counts = f"{change.added:,} added, {change.changed:,} changed and {change.removed:,} removed"
    if not change.dry_run:
        return say(f"The glossary has {counted(change.terms, 'term')}: {counts}.")
    for term in change.changes:
        say(*(f"- {line}" for line in term.before), *(f"+ {line}" for line in term.after))
    if change.unlisted:
        say(f"And {change.unlisted:,} more.")
    say(f"The glossary would have {counted(change.terms, 'term')}: {counts}.")
    return say("This was a dry run, so nothing was changed.")
