"""The flag for a dry run, and what a command says of its effects."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from .output import say

if TYPE_CHECKING:
    from ..actions.effects import Effects

DryRun = Annotated[bool, Option("--dry-run", help="Say what it would do, and change nothing.")]


def show_effects(effects: "Effects") -> None:
    say(*effects.sentences)
    if effects.dry_run:
        say("This was a dry run, so nothing was changed.")
