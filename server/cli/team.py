"""Working with translators: suspect answers, retractions, and how each of them does."""

from typing import Annotated

from typer import Argument, Option, Typer

from . import pay
from .batches import batch
from .effects import DryRun, show_effects
from .options import AsJson, Name
from .output import say, show_items, show_json, show_table, tell

__all__ = ["batch", "commands", "suspect"]

commands = Typer()
commands.add_typer(pay.commands)
commands.add_typer(pay.rate, no_args_is_help=True)
suspect = Typer(name="suspect", help="List, accept or send back translations that failed a check.")

Ids = Annotated[list[int], Argument(metavar="ID...", help="From `riffle suspect list`.")]


@suspect.command("list")
def list_suspects(name: Name, as_json: AsJson = False) -> None:
    """List the translations that wait for a verdict."""
    from ..reports.translations import list_translations
    from .opening import open_project

    workspace, project = open_project(name)
    listed = list_translations(workspace.db, project, status="suspect").items
    if as_json:
        return show_json(listed)
    show_table(
        ["id", "translator", "source", "translation", "why"],
        ([one.id, one.translator, one.source, one.target, " ".join(f.message for f in one.findings)] for one in listed),
    )


@suspect.command()
def accept(name: Name, ids: Ids, dry_run: DryRun = False) -> None:
    """Let translations into training."""
    from ..actions.effects import watching
    from ..actions.suspects import accept
    from .opening import open_project

    workspace, project = open_project(name)
    with watching(workspace.db, project, dry_run=dry_run) as effects:
        for translation_id in ids:
            accept(workspace.db, project, translation_id)
    say(f"{'Would accept' if dry_run else 'Accepted'} {len(set(ids)):,}.")
    show_effects(effects)


@suspect.command()
def send_back(
    name: Name, ids: Ids, comment: Annotated[str, Option(help="Shown to the translator.")] = "", dry_run: DryRun = False
) -> None:
    """Reject translations, and have their authors do them again. The work is paid once."""
    from ..actions.effects import watching
    from ..actions.suspects import send_back
    from .opening import open_project

    workspace, project = open_project(name)
    with watching(workspace.db, project, dry_run=dry_run) as effects:
        ordered = [send_back(workspace.db, project, translation_id, comment) for translation_id in dict.fromkeys(ids)]
    rejected, again = ("Would reject", "order") if dry_run else ("Rejected", "ordered")
    say(f"{rejected} {len(ordered):,}, and {again} {sum(ordered):,} again.")
    show_effects(effects)
    if not all(ordered):
        tell("The rest have another translation already, or the budget does not cover them.")


@commands.command()
def retract(
    name: Name,
    translator: Annotated[str | None, Option(metavar="WHO", help="All of one person's work.")] = None,
    document: Annotated[str | None, Option("--import", metavar="IMPORT", help="An import, by id or name.")] = None,
    number: Annotated[int | None, Option("--batch", help="A batch, from `riffle batch list`.")] = None,
    undo: Annotated[int | None, Option(metavar="ID", help="Undo this retraction.")] = None,
    listing: Annotated[bool, Option("--list", help="List the retractions.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Withdraw translations, and rebuild the model without them."""
    from ..actions import retractions
    from ..errors import RiffleError
    from ..reports.records import list_retractions
    from ..wording import counted
    from .opening import open_project, train_unless_served

    if sum(given is not None for given in (translator, document, number, undo)) + listing != 1:
        raise RiffleError("Give just one of --translator, --import, --batch, --undo and --list.")
    workspace, project = open_project(name)
    if listing:
        listed = list_retractions(workspace.db, project).items
        return show_items(listed, False, "id", "subject", "translations", "created_at", "undone_at")
    if undo is not None:
        done = retractions.undo(workspace.db, project, undo, dry_run=dry_run)
        say(f"{'Would restore' if dry_run else 'Restored'} {done.subject}: {counted(done.segments, 'segment')}.")
    else:
        done = retractions.retract(
            workspace.db, project, translator=translator, import_id=document, batch_id=number, dry_run=dry_run
        )
        say(f"{'Would retract' if dry_run else 'Retracted'} {done.subject}: {counted(done.segments, 'segment')}.")
    if dry_run and done.rebuild:
        say("The model would be trained again.")
    show_effects(done.effects)
    if undo is None and not dry_run:
        say(f"To undo this: riffle retract {project.name} --undo {done.id}")
    if done.rebuild and not dry_run:
        train_unless_served(workspace, project)


@commands.command()
def translators(name: Name, as_json: AsJson = False) -> None:
    """Show each translator's volume, speed, edits and agreement."""
    from ..reports import team
    from .opening import open_project

    workspace, project = open_project(name)
    fields = "translator", "sentences", "words", "words_per_hour", "edit_share", "suspects", "retracted", "agreement"
    show_items(team.translators(workspace.db, project), as_json, *fields)
