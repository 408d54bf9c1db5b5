"""Looking after a workspace: tokens, the audit log, backups and checks."""

import sqlite3
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Exit, Option, Typer

from .options import AsJson
from .output import progress_bar, say, show_items, show_json, show_table, tell

INCOMPLETE = 3

commands = Typer()
token = Typer(name="token", help="Give people and programs access to the server.")

Label = Annotated[str, Argument(metavar="LABEL", help="A name for the token, such as who uses it.")]


@token.command()
def create(
    label: Label,
    scope: Annotated[
        Literal["admin", "read", "translate"],
        Option(
            case_sensitive=False,
            help="admin may do everything, read may only look, and translate is for LibreTranslate's clients.",
        ),
    ] = "admin",
    names: Annotated[
        list[str] | None, Option("--project", metavar="NAME", help="Limit it to this project. You can repeat it.")
    ] = None,
    days: Annotated[float | None, Option(help="It expires after this many days. [default: never]")] = None,
) -> None:
    """Create a token, and print it.

    A token is a password for the API and the dashboard. It is shown only this once, so keep it somewhere safe.
    """
    from ..access import tokens
    from ..store import projects
    from .opening import open_workspace

    workspace = open_workspace(create=not names)
    made = tokens.create(workspace.db, label, scope, [projects.named(workspace.db, name) for name in names or ()], days)
    say(made)


@token.command("list")
def list_tokens() -> None:
    """List the tokens, with what each may do."""
    from ..store import tokens
    from .opening import open_workspace

    show_table(
        ["label", "scope", "projects", "created", "expires"],
        (
            [row.label, row.scope, row.project_names or "all", row.created_at, row.expires_at or "never"]
            for row in tokens.every(open_workspace().db)
        ),
    )


@token.command()
def revoke(label: Label) -> None:
    """Make a token stop working.

    Anyone who logged in with it is logged out.
    """
    from ..access import tokens
    from .opening import open_workspace

    tokens.revoke(open_workspace().db, label)
    say(f"Revoked {label}.")


@commands.command()
def audit(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="The project. By default, all are shown.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show who changed what, newest first."""
    from ..access.audit import list_changes
    from .opening import open_project, open_workspace

    workspace, project = (open_workspace(), None) if name is None else open_project(name)
    show_items(
        list_changes(workspace.db, project).items, as_json, "created_at", "project", "actor", "action", "details"
    )


@commands.command()
def backup(
    file: Annotated[Path, Argument(metavar="FILE", help="A new zip file.")],
    models: Annotated[
        bool, Option(help="With --no-models the backup is small, and the models are trained again after a restore.")
    ] = True,
) -> None:
    """Write a backup of all projects to one file.

    The server can go on running meanwhile. The exit status is 3 if the backup was written but lacks something,
    because the workspace itself had lost it.
    """
    from ..environment import read_environment
    from ..operations.backup import back_up
    from ..workspace import Workspace
    from .opening import audit_command

    workspace = Workspace(read_environment().riffle_home, create=False, upgrade=False)
    with progress_bar() as progress:
        lost = back_up(workspace, file, with_models=models, progress=progress)
    say(f"Wrote and verified {file}: {file.stat().st_size / 1e6:,.1f} MB. It holds all your text, so keep it private.")
    with suppress(sqlite3.OperationalError):  # a full or read-only disk is a good reason for a backup
        audit_command(workspace)
    if lost:
        tell(*(f"Warning: {loss}" for loss in lost), "The backup has all the rest. Put that right, and make another.")
        raise Exit(INCOMPLETE)


@commands.command()
def restore(file: Annotated[Path, Argument(metavar="FILE", help="What `riffle backup` wrote.")]) -> None:
    """Restore all projects from a backup.

    They go into the workspace's folder, RIFFLE_HOME, which must be new or empty.
    """
    from ..environment import read_environment
    from ..operations.backup import restore
    from ..operations.losses import lost_copies
    from ..store import projects
    from ..wording import counted
    from .opening import audit_command

    with progress_bar() as progress:
        workspace = restore(file, read_environment().riffle_home, progress)
    audit_command(workspace)
    say(f"Restored {counted(len(projects.every(workspace.db)), 'project')} to {workspace.home}.")
    tell(
        *(f"Warning: {loss}" for loss in lost_copies(workspace.db, workspace.home)),
        "Stop the old server. Import every sheet that went out or came back since the backup, even an empty one.",
        "Then run `riffle serve`, which catches up with Label Studio.",
    )


@commands.command()
def rescue(folder: Annotated[Path, Argument(metavar="FOLDER", help="A new folder.")]) -> None:
    """Save what is left of a damaged database.

    It becomes a new workspace in FOLDER. Stop the server first.
    """
    from ..environment import read_environment
    from ..operations.rescue import rescue
    from ..wording import counted

    saved = rescue(read_environment().riffle_home, folder)
    say(
        f"Wrote {folder}, with every row that could be read."
        if saved.damaged_tables
        else f"Wrote {folder}, with every row.",
        *(f"Rows of the table {table} are lost." for table in saved.damaged_tables),
        *(
            f"Moved to lost_and_found, for want of a lost row: {counted(count, 'row')} of {table}."
            for table, count in saved.orphans.items()
        ),
    )
    tell(f"Its projects are paused. Check it before you resume them: RIFFLE_HOME={folder} riffle doctor")


@commands.command()
def doctor(as_json: AsJson = False) -> None:
    """Check that everything Riffle needs is in order.

    It looks at this machine, the workspace, the models and Label Studio. The exit status is 1 if a check fails.
    """
    from ..environment import read_environment
    from ..operations.doctor import examine

    checks = []
    for check in examine(read_environment()):
        checks.append(check)
        if not as_json:
            say(f"{check.verdict:<8}{check.subject:<14}{check.message}")
    if as_json:
        show_json(checks)
    if any(check.verdict == "failed" for check in checks):
        raise Exit(1)
