"""`riffle project`: training on request, and going back to an earlier model."""

from typing import Annotated

from typer import Argument, Typer

from .options import AsJson, Name
from .output import say, show_json, show_table

project = Typer()


@project.command()
def train(name: Name) -> None:
    """Train the model now, on the translations so far.

    If `riffle serve` is running, it does the training. Otherwise this command does, which can take a while.
    """
    from ..actions import projects
    from ..loop.models.champions import ensure_champion
    from ..loop.models.holding_out import can_measure
    from ..store import events
    from .opening import inline_loop, open_project, train_unless_served

    workspace, found = open_project(name)
    db, seen = workspace.db, events.latest(workspace.db, found.id)
    with inline_loop(workspace) as loop:
        if found.champion_id:
            ensure_champion(loop, found)  # which replaces a damaged one
    repairs = [event.message for event in events.since(db, found.id, seen)]
    say(*repairs)
    if repairs and not loop.fresh(found).requested and not can_measure(db, found):
        return
    asked = projects.request_training(db, found)
    if loop.fresh(found).requested:
        train_unless_served(workspace, found)
    else:
        say(asked.message)


@project.command()
def checkpoints(name: Name, as_json: AsJson = False) -> None:
    """List the project's saved models.

    A saved model is called a checkpoint, and the one in use is the champion. 'dev chrF++' is its score, from 0 to
    100, on sentences that it has not learned.
    """
    from ..reports.models import list_checkpoints
    from .opening import open_project

    workspace, found = open_project(name)
    listed = list_checkpoints(workspace.db, found).items
    if as_json:
        return show_json(listed)
    show_table(
        ["id", "parent", "kind", "dev chrF++", "champion", "on disk", "learned retracted work", "base model"],
        (
            [
                one.id,
                one.parent_id,
                one.kind,
                one.dev and f"{one.dev.chrf:.2f}" + " (estimate)" * one.dev_is_estimate,
                one.champion,
                one.on_disk,
                one.learned_retracted,
                one.model,
            ]
            for one in listed
        ),
    )


@project.command()
def rollback(
    name: Name,
    checkpoint: Annotated[
        int | None,
        Argument(help="Its id in `riffle project checkpoints`. By default, the model that was in use before."),
    ] = None,
) -> None:
    """Go back to an earlier model."""
    from ..actions import projects
    from .opening import open_project

    workspace, found = open_project(name)
    found = projects.roll_back(workspace.db, found, checkpoint)
    say(f"Checkpoint {found.champion_id} is the champion.")
