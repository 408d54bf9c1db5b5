"""Batches: sending sheets, taking them back, and putting mistakes right."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from .effects import DryRun, show_effects
from .options import AsJson, Count, Encoding, Name, Out, Separator, Sheet, Words, check_one_budget, read_options
from .output import say, show_items, show_json, tell

if TYPE_CHECKING:
    from ..actions.sheets import SentBatch

batch = Typer(name="batch", help="Send sentences to translators, and bring their work back.")

Batch = Annotated[int, Argument(metavar="BATCH", help="The batch's id in `riffle batch list`.")]
SheetImport = Annotated[int, Argument(metavar="IMPORT", help="The import's id in `riffle batch imports`.")]
Translator = Annotated[str, Option(metavar="WHO", help="Who translated it, and is paid for it.")]


@batch.command("export")
def export_batch(
    name: Name,
    out: Out,
    words: Words = None,
    count: Count = None,
    translator: Annotated[
        str | None,
        Option(metavar="WHO", help="Whom it is for. It is priced at their rate, and has the work sent back to them."),
    ] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Pick sentences, and write them to a file for a translator.

    The file can be XLSX, CSV, XLIFF or PO. The money for it is set aside until it comes back or expires. Without
    --words or --count, the batch is as large as one round.
    """
    from ...selection import Budget
    from ..actions.sheets import export_batch
    from .opening import inline_loop, open_project

    check_one_budget(count, words)
    workspace, project = open_project(name)
    size = Budget(count, words) if count or words else None
    with inline_loop(workspace) as loop:
        sent = export_batch(loop, project, out, size, translator=translator, dry_run=dry_run)
    if as_json:
        return show_json(sent)
    say_written(sent, out)
    if sent.translator and not translator:
        say(f"It holds only the work that was sent back to {sent.translator}. The next export goes on from there.")
    show_effects(sent.effects)


@batch.command("write")
def write_again(name: Name, number: Batch, out: Out) -> None:
    """Write a batch's unanswered rows to a file again.

    Use it when a sheet is lost. No more money is set aside.
    """
    from ..actions.sheets import write_again
    from .opening import open_project

    workspace, project = open_project(name)
    say_written(write_again(workspace.db, project, number, out), out)


def say_written(sent: "SentBatch", out: Path) -> None:
    from ..wording import counted

    size = f"{counted(sent.sentences, 'sentence')}, {counted(sent.words, 'word')}"
    if sent.effects.dry_run:
        say(f"Would write {out}: {size}.")
    else:
        say(f"Wrote {out}: {size} (batch {sent.batch_id}), reserved until {sent.expires_at[:10]}.")
    if sent.evaluation_sentences:
        tell(f"{sent.evaluation_sentences:,} of them are for the dev and test sets, so they have no draft.")


@batch.command("import")
def import_batch(
    name: Name,
    file: Annotated[Path, Argument(metavar="FILE", help="A batch, as the translator sent it back.")],
    translator: Translator,
    encoding: Encoding = None,
    separator: Separator = None,
    sheet: Sheet = None,
    keep_copies: Annotated[
        bool, Option("--keep-copies", help="Store and pay rows that repeat their source, however many they are.")
    ] = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Store the translations in a sheet that has come back.

    The sheet may be half done, and you can import it again later. Nobody is paid twice.
    """
    from ..actions.sheets import import_batch
    from ..reports.returned_sheets import summary, warnings
    from .opening import open_project

    workspace, project = open_project(name)
    options = read_options(encoding=encoding, separator=separator, sheet=sheet)
    back = import_batch(workspace.db, project, file, translator, options, keep_copies=keep_copies, dry_run=dry_run)
    if as_json:
        return show_json(back)
    say(summary(back.model_dump()), *warnings(back.model_dump(), project.name))
    show_effects(back.effects)
    if back.id:
        tell(f"To undo this: riffle batch undo {project.name} {back.id}")
    if back.id and not (project.state == "running" and workspace.is_served()):
        tell(f"To train on them: riffle project train {project.name}")


@batch.command()
def cancel(name: Name, number: Batch, dry_run: DryRun = False, as_json: AsJson = False) -> None:
    """Cancel the part of a batch that has not come back.

    Its money is free again, and its sentences can be picked again.
    """
    from ..actions.batches import cancel
    from ..wording import counted
    from .opening import open_project

    workspace, project = open_project(name)
    done = cancel(workspace.db, project, number, dry_run=dry_run)
    if as_json:
        return show_json(done)
    say(f"{'Would cancel' if dry_run else 'Cancelled'} {counted(done.tasks, 'task')} of batch {number}.")
    show_effects(done.effects)


@batch.command()
def extend(
    name: Name,
    number: Batch,
    days: Annotated[
        float | None, Option(help="How many days, counted from now. [default: the setting offline_days]")
    ] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Give a sheet more time, even after it has expired."""
    from ..actions.batches import extend
    from .opening import open_project

    workspace, project = open_project(name)
    done = extend(workspace.db, project, number, days, dry_run=dry_run)
    if as_json:
        return show_json(done)
    say(f"{'Would extend' if dry_run else 'Extended'} batch {number}.")
    if done.lost:
        say(f"Not reserved again, as they are not needed, out in another batch or over the budget: {done.lost:,}.")
    show_effects(done.effects)


@batch.command()
def pay(
    name: Name,
    number: Annotated[int | None, Argument(metavar="[BATCH]", help="Pay only for the work of this batch.")] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Pay for late work, as far as the free budget goes.

    Work is late if it came back after its batch expired or was cancelled. This pays for what the budget did not
    cover then.
    """
    from ..actions.batches import pay_unpaid
    from ..wording import counted
    from .opening import open_project

    workspace, project = open_project(name)
    done = pay_unpaid(workspace.db, project, number, dry_run=dry_run)
    if as_json:
        return show_json(done)
    say(f"{'Would pay' if dry_run else 'Paid'} {counted(done.paid, 'late answer')}, leaving {done.unpaid:,} unpaid.")
    show_effects(done.effects)


@batch.command()
def undo(name: Name, number: SheetImport, dry_run: DryRun = False) -> None:
    """Undo the import of a sheet, and the pay for it.

    Its rows wait for an answer again, until the sheet expires.
    """
    from ..actions.sheet_imports import undo
    from ..wording import counted
    from .opening import open_project, train_unless_served

    workspace, project = open_project(name)
    done = undo(workspace.db, project, number, dry_run=dry_run)
    work = f"{counted(done.translations, 'translation')} by {done.translator}"
    say(f"{'Would undo' if dry_run else 'Undid'} sheet import {number}: {work}.")
    if dry_run and done.rebuild:
        say("The model would be trained again.")
    show_effects(done.effects)
    if done.rebuild and not dry_run:
        train_unless_served(workspace, project)


@batch.command()
def move(name: Name, number: SheetImport, translator: Translator, dry_run: DryRun = False) -> None:
    """Credit an imported sheet to another translator.

    Use it when you imported a sheet under the wrong name. The pay moves too.
    """
    from ..actions.sheet_imports import move
    from ..wording import counted
    from .opening import open_project

    workspace, project = open_project(name)
    done = move(workspace.db, project, number, translator, dry_run=dry_run)
    say(f"{'Would move' if dry_run else 'Moved'} {counted(done.translations, 'translation')} to {done.translator}.")
    show_effects(done.effects)


@batch.command("imports")
def list_imports(name: Name, as_json: AsJson = False) -> None:
    """List the sheets that were imported."""
    from ..reports.team import list_sheet_imports
    from .opening import open_project

    workspace, project = open_project(name)
    listed = list_sheet_imports(workspace.db, project).items
    show_items(listed, as_json, "id", "file", "translator", "batch_ids", "translations", "created_at", "undone_at")


@batch.command("list")
def list_batches(name: Name, as_json: AsJson = False) -> None:
    """List the batches, and how much of each has come back."""
    from ..reports.rounds import list_batches
    from .opening import open_project

    workspace, project = open_project(name)
    sizes, listed = ("tasks", "answered", "open", "unpaid", "words"), list_batches(workspace.db, project).items
    show_items(listed, as_json, "id", "purpose", *sizes, "translator", "expires_at", "strategy", "held_back")


@batch.command("show")
def show_batch(name: Name, number: Batch, as_json: AsJson = False) -> None:
    """Show a batch's sentences, with the model's drafts.

    The rank and the score say how strongly Riffle wanted each one.
    """
    from ..reports.rounds import list_tasks, one_batch
    from .opening import open_project

    workspace, project = open_project(name)
    picks = list_tasks(workspace.db, project, batch_id=one_batch(workspace.db, project, number).id).items
    show_items(picks, as_json, "rank", "score", "state", "source", "draft")
