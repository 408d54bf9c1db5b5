"""`riffle glossary`: a project's agreed terms."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Typer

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
from .output import say, show_items

glossary = Typer(name="glossary", help="Set, show or clear a project's glossary.")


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
