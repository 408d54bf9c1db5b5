"""A file's priority, and finishing a file."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option, Typer

from ..wording import counted
from .batches import say_written
from .effects import DryRun, show_effects
from .options import AsJson, Import, Name, NameOrGroup
from .output import say, show_json

imports, batch = Typer(), Typer()


@imports.command()
def priority(
    name: NameOrGroup,
    document: Import,
    level: Annotated[
        Literal["low", "normal", "high", "people-only"],
        Argument(metavar="PRIORITY", case_sensitive=False, help="low, normal, high or people-only."),
    ],
) -> None:
    """Say how much a file matters.

    Riffle spends more of the budget on a 'high' file, and less on a 'low' one. A 'people-only' file is bought
    before all others, and is never delivered with the model's text.
    """
    from ..actions.priorities import set_priority
    from .groups import open_projects

    workspace, projects = open_projects(name)
    with workspace.db.write():
        done = [set_priority(workspace.db, project, document, level) for project in projects]
    say(f"{done[0].file} has the priority {level}.", *dict.fromkeys(note for each in done for note in each.notes))


@batch.command()
def finish(
    name: Name,
    document: Import,
    out: Annotated[
        Path | None, Option("--out", help="Write the batch to this file. Without it, the batch goes to Label Studio.")
    ] = None,
    translator: Annotated[str | None, Option(metavar="WHO", help="Whom the sheet is for.")] = None,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Order translations for all that is left of one file.

    They go out as a batch of their own. If the free budget does not cover the whole file, nothing is ordered.
    """
    from ..actions import priorities, sheets
    from ..errors import RiffleError
    from .opening import inline_loop, open_project

    if translator and not out:
        raise RiffleError("Anyone can take a task in Label Studio. To name a translator, write a sheet with --out.")
    workspace, project = open_project(name)
    with inline_loop(workspace) as loop:
        if out:
            done = sheets.export_batch(loop, project, out, translator=translator, finish=document, dry_run=dry_run)
        else:
            done = priorities.finish(loop, project, document, dry_run=dry_run)
    if as_json:
        return show_json(done)
    if isinstance(done, priorities.FinishingBatch):
        size = f"{counted(done.sentences, 'sentence')}, {counted(done.words, 'word')}"
        say(
            f"Would order {size} for {done.file}."
            if dry_run
            else f"Ordered {size} for {done.file} (batch {done.batch_id})."
        )
    elif out:
        say_written(done, out)
    say(*done.notes)
    show_effects(done.effects)
