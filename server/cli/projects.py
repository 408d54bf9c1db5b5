"""`riffle project`: creating, setting up, starting and stopping."""

from typing import Annotated

from typer import Argument, Option, Typer

from .options import AsJson, Assignments, Model, Name, changes
from .output import as_setting, say, show_json, show_table, tell

project = Typer(name="project", help="Create, start, pause and inspect projects.")


@project.command()
def create(
    name: Name,
    source_lang: Annotated[str, Option(metavar="TAG", help="The source language, such as en.")],
    target_lang: Annotated[str, Option(metavar="TAG", help="The target language, such as ht or pt-BR.")],
    model: Model = None,
    assignments: Assignments = None,
) -> None:
    """Create a project."""
    from ..actions import projects
    from .opening import open_workspace

    checked = projects.check_new(name, source_lang, target_lang, model, changes(assignments))
    made = projects.store_new(open_workspace(name, create=True).db, checked)
    tell(*checked.info.notices)
    say(f"Created {made.name}, {made.source_lang} to {made.target_lang}, on {made.model}.")
    tell(f"Next, add the text to translate: riffle add {made.name} FILE")


@project.command()
def start(name: Name) -> None:
    """Start the rounds. They run while `riffle serve` does."""
    from ..actions import projects
    from .opening import open_project

    workspace, found = open_project(name)
    projects.start(workspace.db, found)
    say(f"{found.name} is running." if workspace.is_served() else f"{found.name} will run under: riffle serve")


@project.command()
def pause(name: Name) -> None:
    """Select, publish and train nothing new. Answers are still stored."""
    from ..actions import projects
    from .opening import open_project

    workspace, found = open_project(name)
    projects.pause(workspace.db, found)
    say(f"{found.name} is paused.")


@project.command()
def resume(name: Name) -> None:
    """Go on after a pause, a failure or a stop rule."""
    start(name)


@project.command("set")
def change_settings(
    name: Name, assignments: Annotated[list[str], Argument(metavar="KEY=VALUE...", help="KEY= restores the default.")]
) -> None:
    """Change settings: all of them, or none."""
    from ..actions import projects
    from .opening import open_project

    workspace, found = open_project(name)
    changed = projects.change_settings(workspace.db, found, changes(assignments))
    before, after = (each.settings.model_dump() for each in (found, changed))
    say(*[f"{key} is now {value}." for key, value in after.items() if value != before[key]] or ["Nothing changed."])
    if changed.state in ("finished", "failed"):
        tell(f"To go on: riffle project resume {changed.name}")


@project.command("settings")
def show_settings(name: Name, as_json: AsJson = False) -> None:
    """Show a project's settings."""
    from .opening import open_project

    _, found = open_project(name)
    if as_json:
        show_json(found.settings)
    else:
        values = found.settings.model_dump(mode="json").items()
        show_table(
            ["setting", "value", "changed"], ([key, as_setting(value), key in found.overrides] for key, value in values)
        )
