"""`riffle project`: creating, setting up, starting and stopping."""

from typing import Annotated

from typer import Argument, Option, Typer

from .effects import DryRun, show_effects
from .options import AsJson, Assignments, Model, Name, NameOrGroup, changes
from .output import as_setting, say, show_json, show_table, tell

project = Typer(name="project", help="Create, start, pause and inspect projects.")


@project.command()
def create(
    name: Name,
    source_lang: Annotated[str, Option(metavar="TAG", help="The source language, such as en.")],
    target_lang: Annotated[
        str,
        Option(
            metavar="TAG", help="The target language, such as pt-BR. Several, as in de,fr,ht, make a project for each."
        ),
    ],
    model: Model = None,
    assignments: Assignments = None,
) -> None:
    """Create a project.

    A project has a pair of languages, a model and a budget. To give it 500 to spend at 0.10 a word, add: --set
    budget_money=500 --set rate_per_word=0.10
    """
    from ..actions import projects
    from .groups import audit_for_each
    from .opening import open_workspace

    checked = projects.check_group(name, source_lang, target_lang, model, changes(assignments))
    audit_for_each(workspace := open_workspace(create=True), [each.name for each in checked])
    made = projects.store_group(workspace.db, checked)
    say(*(f"Created {each.name}, {each.source_lang} to {each.target_lang}, on {each.model}." for each in made))
    tell(*projects.notices_of(workspace.db, checked))
    tell(f"Next, add the text to translate: riffle add {name} FILE_OR_FOLDER")


@project.command()
def start(name: NameOrGroup, dry_run: DryRun = False) -> None:
    """Start sending work to translators.

    In each round, Riffle picks sentences, sends them to Label Studio, and trains the model on what comes back. The
    rounds run only while `riffle serve` does.
    """
    from ..actions import projects
    from ..actions.groups import watching_all
    from ..reports.starting import what_starting_orders
    from .groups import open_projects

    workspace, found = open_projects(name)
    found = [each for each in found if not each.archived_at] or found
    with watching_all(workspace.db, found, dry_run=dry_run) as seen:
        for each in found:
            projects.start(workspace.db, each)
    state = "would start." if dry_run else "is running." if workspace.is_served() else "will run under: riffle serve"
    for each, effects in zip(found, seen, strict=True):
        say(f"{each.name} {state}", *what_starting_orders(workspace.db, each))
        show_effects(effects)


@project.command()
def pause(name: NameOrGroup) -> None:
    """Stop sending out new work and training, for now.

    Translations that come back are still stored.
    """
    from ..actions import projects
    from .groups import open_projects

    workspace, found = open_projects(name)
    for each in [each for each in found if each.state == "running"] or found:
        projects.pause(workspace.db, each)
        say(f"{each.name} is paused.")


@project.command()
def resume(name: NameOrGroup, dry_run: DryRun = False) -> None:
    """Go on with a project that has paused or stopped.

    If it failed or ran out of budget, put that right first.
    """
    start(name, dry_run)


@project.command()
def archive(name: NameOrGroup, dry_run: DryRun = False) -> None:
    """Put a finished project away.

    Its rounds stop, the work that is still out is cancelled, and it is taken off the lists. Nothing is deleted.
    """
    from ..actions.archiving import archive
    from ..actions.groups import watching_all
    from .groups import open_projects

    workspace, found = open_projects(name)
    found = [each for each in found if not each.archived_at] or found
    with watching_all(workspace.db, found, dry_run=dry_run) as seen:
        for each in found:
            archive(workspace.db, each)
    for each, effects in zip(found, seen, strict=True):
        say(f"{each.name} {'would be' if dry_run else 'is'} archived.")
        show_effects(effects)


@project.command()
def unarchive(name: NameOrGroup) -> None:
    """Take a project out of the archive.

    Its rounds stay stopped until you resume it.
    """
    from ..actions.archiving import unarchive
    from .groups import open_projects

    workspace, found = open_projects(name)
    for each in [each for each in found if each.archived_at] or found:
        unarchive(workspace.db, each)
        say(f"{each.name} is out of the archive.")


@project.command("set")
def change_settings(
    name: NameOrGroup,
    assignments: Annotated[
        list[str],
        Argument(
            metavar="KEY=VALUE...", help="Settings and their new values. With nothing after =, the default comes back."
        ),
    ],
    dry_run: DryRun = False,
) -> None:
    """Change a project's settings.

    If one value is wrong, nothing is changed. In a group, each project gets the same values. `riffle settings`
    explains every setting.
    """
    from ..actions import projects
    from ..actions.groups import watching_all
    from .groups import open_projects

    workspace, found = open_projects(name)
    wanted = [(each, projects.checked_changes(each, changes(assignments))) for each in found]
    with watching_all(workspace.db, found, dry_run=dry_run) as seen:
        changed = [projects.change_settings(workspace.db, *each) for each in wanted]
    for old, new, effects in zip(found, changed, seen, strict=True):
        before, after = old.settings.model_dump(), new.settings.model_dump()
        whose, verb = f"{new.name}: " * (len(found) > 1), "would be" if dry_run else "is now"
        lines = [f"{key} {verb} {as_setting(value)}." for key, value in after.items() if value != before[key]]
        say(*(whose + line for line in lines or ["Nothing changed."]))
        show_effects(effects)
        if new.state in ("finished", "failed") and not dry_run:
            tell(f"To go on: riffle project resume {new.name}")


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
