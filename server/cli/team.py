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
suspect = Typer(name="suspect", help="Decide on translations that failed an automatic check.")

Ids = Annotated[list[int], Argument(metavar="ID...", help="Their ids in `riffle suspect list`.")]


@suspect.command("list")
def list_suspects(name: Name, as_json: AsJson = False) -> None:
    """List the translations that wait for your decision."""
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
    """Accept translations, although they failed a check.

    The model then learns from them.
    """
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
    name: Name,
    ids: Ids,
    comment: Annotated[str, Option(help="A note that the translator will see.")] = "",
    dry_run: DryRun = False,
) -> None:
    """Send translations back to their authors to do again.

    The work is paid only once.
    """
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
    translator: Annotated[str | None, Option(metavar="WHO", help="Take out all of this person's work.")] = None,
    document: Annotated[
        str | None,
        Option(
            "--import", metavar="IMPORT", help="Take out the translations of this added file, given by its name or id."
        ),
    ] = None,
    number: Annotated[
        int | None, Option("--batch", help="Take out the work of this batch, given by its id in `riffle batch list`.")
    ] = None,
    undo: Annotated[int | None, Option(metavar="ID", help="Put back what was taken out, by its id in --list.")] = None,
    listing: Annotated[bool, Option("--list", help="List what has been taken out.")] = False,
    dry_run: DryRun = False,
) -> None:
    """Take translations out of use.

    Name a translator, a file or a batch. If the model has learned from that work, it is trained again without it.
    Nothing is deleted, so you can undo this.
    """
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
    """Show how much and how well each translator works.

    It shows their words, their speed, how much they change the model's drafts, and how far they agree with others.
    """
    from ..reports import team
    from .opening import open_project

    workspace, project = open_project(name)
    fields = "translator", "sentences", "words", "words_per_hour", "edit_share", "suspects", "retracted", "agreement"
    show_items(team.translators(workspace.db, project), as_json, *fields)
