"""`riffle project`: creating, setting up, starting and stopping."""

from typing import Annotated

from typer import Argument, Option, Typer

from .options import AsJson, Assignments, Model, Name, NameOrGroup, changes
from .output import as_setting, say, show_json, show_table, tell

project = Typer(name="project", help="Create, start, pause and inspect projects.")


@project.command()
def create(
    name: Name,
    source_lang: Annotated[str, Option(metavar="TAG", help="The source language, such as en.")],
    target_lang: Annotated[
        str, Option(metavar="TAG", help="Such as ht or pt-BR. Several, as in de,fr,ht, make sibling projects.")
    ],
    model: Model = None,
    assignments: Assignments = None,
) -> None:
    """Create a project."""
    from ..actions import projects
    from .groups import audit_for_each
    from .opening import open_workspace

    checked = projects.check_group(name, source_lang, target_lang, model, changes(assignments))
    audit_for_each(workspace := open_workspace(create=True), [each.name for each in checked])
    made = projects.store_group(workspace.db, checked)
    tell(*projects.notices_of(checked))
    say(*(f"Created {each.name}, {each.source_lang} to {each.target_lang}, on {each.model}." for each in made))
    tell(f"Next, add the text to translate: riffle add {name} FILE_OR_FOLDER")


@project.command()
def start(name: NameOrGroup) -> None:
    """Start the rounds. They run while `riffle serve` does."""
    from ..actions import projects
    from .groups import open_projects

    workspace, found = open_projects(name)
    with workspace.db.write():
        for each in found:
            projects.start(workspace.db, each)
    say(
        *(f"{each.name} {'is running.' if workspace.is_served() else 'will run under: riffle serve'}" for each in found)
    )


@project.command()
def pause(name: NameOrGroup) -> None:
    """Select, publish and train nothing new. Answers are still stored."""
    from ..actions import projects
    from .groups import open_projects

    workspace, found = open_projects(name)
    for each in [each for each in found if each.state == "running"] or found:
        projects.pause(workspace.db, each)
        say(f"{each.name} is paused.")


@project.command()
def resume(name: NameOrGroup) -> None:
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
