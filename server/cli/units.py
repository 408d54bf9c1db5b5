"""`riffle unit`: the places in a file, and a lead's corrections of them."""

from typing import Annotated

from typer import Argument, Option, Typer

from .effects import DryRun, show_effects
from .options import AsJson, Import, Name
from .output import say, show_items

unit = Typer(
    name="unit",
    help="List or correct the places in one file.\n\n"
    "A unit is one place in a file that holds text, such as a message or a cell.",
)


@unit.command("list")
def list_units(
    name: Name,
    document: Import,
    search: Annotated[
        str, Option(metavar="TEXT", help="Show only those with this in their source, translation, id or context.")
    ] = "",
    as_json: AsJson = False,
) -> None:
    """List the places in a file, with their translations.

    Only what people have written is shown.
    """
    from ..reports.units import list_units
    from .opening import open_project

    workspace, project = open_project(name)
    listed = list_units(workspace.db, project, document, search=search).items
    used = [field for field in ("id", "context", "form") if any(getattr(each, field) for each in listed)]
    show_items(listed, as_json, "number", "row", *used, "source", "text", "origin", "finished")


@unit.command()
def correct(
    name: Name,
    document: Import,
    which: Annotated[str, Argument(metavar="UNIT", help="Its number in `riffle unit list`, or its id.")],
    text: Annotated[str | None, Argument(metavar="[TEXT]", help="The right translation.")] = None,
    undo: Annotated[bool, Option("--undo", help="Take your correction back.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Correct the translation in one place of a file.

    It counts as finished, whatever was there before. Other places with the same text do not change.
    """
    from ..actions.corrections import correct
    from ..actions.effects import watching
    from ..errors import RiffleError
    from .opening import actor, open_project

    if undo == (text is not None):
        raise RiffleError("Give the unit's translation, or --undo.")
    workspace, project = open_project(name)
    with watching(workspace.db, project, dry_run=dry_run) as effects:
        done = correct(workspace.db, project, document, which, text, actor())
    verbs = (
        ("Took back the correction of", "Would take back the correction of") if undo else ("Corrected", "Would correct")
    )
    say(f"{verbs[dry_run]} unit {done.position}: {done.source!r:.200}.")
    show_effects(effects)
