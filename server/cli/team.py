"""Working with translators: sheets, suspect answers, retractions and pay."""

from datetime import datetime
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from .options import AsJson, Count, Encoding, Name, Out, Separator, Sheet, Words, check_one_budget, read_options
from .output import say, show_items, show_json, show_table, tell, tell_kept

commands = Typer()
batch = Typer(name="batch", help="Send batches to offline translators, and import their work.")
suspect = Typer(name="suspect", help="List, accept or send back translations that failed a check.")

Ids = Annotated[list[int], Argument(metavar="ID...", help="From `riffle suspect list`.")]


@batch.command("export")
def export_batch(name: Name, out: Out, words: Words = None, count: Count = None) -> None:
    """Select a batch, and write it as XLSX, CSV or XLIFF. By default it is a round's size."""
    from ...selection import Budget
    from ..actions.sheets import export_batch
    from ..wording import counted
    from .opening import inline_loop, open_project

    check_one_budget(count, words)
    workspace, project = open_project(name)
    with inline_loop(workspace) as loop:
        sent = export_batch(loop, project, out, Budget(count, words) if count or words else None)
    size = f"{counted(sent.sentences, 'sentence')}, {counted(sent.words, 'word')}"
    batches = " and ".join(f"batch {number}" for number in sent.batch_ids)
    say(f"Wrote {out}: {size} ({batches}), reserved until {sent.expires_at[:10]}.")
    if sent.evaluation_sentences:
        tell(f"{sent.evaluation_sentences:,} of them are for the dev and test sets, so they have no draft.")


@batch.command("import")
def import_batch(
    name: Name,
    file: Annotated[Path, Argument(metavar="FILE", help="A batch, as the translator sent it back.")],
    translator: Annotated[str, Option(metavar="WHO", help="Who translated it.")],
    encoding: Encoding = None,
    separator: Separator = None,
    sheet: Sheet = None,
    as_json: AsJson = False,
) -> None:
    """Import a translated batch, whole or in part. Each translation counts once."""
    from ..actions.sheets import import_batch
    from ..wording import counted
    from .opening import open_project

    workspace, project = open_project(name)
    options = read_options(encoding=encoding, separator=separator, sheet=sheet)
    back = import_batch(workspace.db, project, file, translator, options)
    if as_json:
        return show_json(back)
    rest = f"{back.unchanged:,} had come before, with {back.untranslated:,} still to translate"
    say(f"Stored {counted(back.stored, 'translation')}; {rest}.")
    say(*(f"Row {row.row} ({row.id}) was not stored: {row.problem}." for row in back.refused))
    if back.suspect:
        say(f"Held out of training as suspect: {back.suspect:,}. See: riffle suspect list {project.name}")
    if back.stored and not (project.state == "running" and workspace.is_served()):
        tell(f"To train on them: riffle project train {project.name}")


@batch.command("list")
def list_batches(name: Name, as_json: AsJson = False) -> None:
    """List online and offline batches, with what was held back."""
    from ..reports.rounds import list_batches
    from .opening import open_project

    workspace, project = open_project(name)
    listed = list_batches(workspace.db, project).items
    show_items(listed, as_json, "id", "purpose", "tasks", "answered", "open", "words", "strategy", "held_back")


@batch.command("show")
def show_batch(name: Name, number: Annotated[int, Argument(metavar="BATCH")], as_json: AsJson = False) -> None:
    """Show a batch's picks, with their ranks, scores and drafts."""
    from ..errors import NotFound
    from ..reports.rounds import list_tasks
    from .opening import open_project

    workspace, project = open_project(name)
    if not (picks := list_tasks(workspace.db, project, batch_id=number).items):
        raise NotFound(f"{project.name} has no batch {number}. `riffle batch list {project.name}` shows them.")
    show_items(picks, as_json, "rank", "score", "state", "source", "draft")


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
def accept(name: Name, ids: Ids) -> None:
    """Let translations into training."""
    from ..actions.suspects import accept
    from .opening import open_project

    workspace, project = open_project(name)
    with workspace.db.write():
        for translation_id in ids:
            accept(workspace.db, project, translation_id)
    say(f"Accepted {len(set(ids)):,}.")


@suspect.command()
def send_back(name: Name, ids: Ids, comment: Annotated[str, Option(help="Shown to the translator.")] = "") -> None:
    """Reject translations, and have them done again."""
    from ..actions.suspects import send_back
    from .opening import open_project

    workspace, project = open_project(name)
    with workspace.db.write():
        ordered = [send_back(workspace.db, project, translation_id, comment) for translation_id in dict.fromkeys(ids)]
    say(f"Rejected {len(ordered):,}, and ordered {sum(ordered):,} again.")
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
        done = retractions.undo(workspace.db, project, undo)
        say(f"Restored {done.subject}: {counted(done.segments, 'segment')}.")
    else:
        done = retractions.retract(workspace.db, project, translator=translator, import_id=document, batch_id=number)
        say(f"Retracted {done.subject}: {counted(done.segments, 'segment')}.")
        say(f"To undo this: riffle retract {project.name} --undo {done.id}")
    if done.rebuild:
        train_unless_served(workspace, project)


@commands.command()
def statement(
    name: Name,
    out: Annotated[Path | None, Option("--out", help="A CSV, TSV or XLSX file; without it, a table is shown.")] = None,
    since: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="The first day, in UTC.")] = None,
    until: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="The last day, in UTC.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show what each person has done, and is owed."""
    from ..actions.overwriting import keeping_old
    from ..reports import team
    from ..wording import counted
    from .opening import open_project

    workspace, project = open_project(name)
    rows = team.statement(workspace.db, project, since and since.date(), until and until.date())
    if out:
        with keeping_old(workspace.db, out) as (path, kept):
            team.write_statement(rows, path)
        tell_kept(kept)
    if out and not as_json:
        return say(f"Wrote {counted(len(rows), 'row')} to {out}.")
    show_items(rows, as_json, *team.StatementRow.model_fields)


@commands.command()
def translators(name: Name, as_json: AsJson = False) -> None:
    """Show each translator's volume, speed, edits and agreement."""
    from ..reports import team
    from .opening import open_project

    workspace, project = open_project(name)
    fields = "translator", "sentences", "words", "words_per_hour", "edit_share", "suspects", "retracted", "agreement"
    show_items(team.translators(workspace.db, project), as_json, *fields)
