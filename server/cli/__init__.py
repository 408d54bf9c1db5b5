"""The `riffle` command. Each command imports what it needs when it runs, so that `riffle --help` is quick."""

import io
import sqlite3
import sys
from typing import Annotated

import typer

from . import (
    adding,
    auditions,
    delivering,
    glossary,
    lab,
    links,
    models,
    operations,
    priorities,
    projects,
    quoting,
    reports,
    segments,
    serving,
    standalone,
    team,
    units,
)
from .output import fail

app = typer.Typer(
    help="Riffle picks the sentences that are worth paying translators for, trains a model on what comes back, and "
    "has the model translate the rest.\n\nTo begin, run `riffle project create`, then `riffle add` and `riffle quote`. "
    "Add --help to any command to learn more.\n\nEverything is kept in the workspace, which is the folder "
    "./riffle-data unless RIFFLE_HOME names another.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
)
for commands in (
    serving.commands,
    adding.commands,
    delivering.commands,
    reports.commands,
    quoting.commands,
    auditions.commands,
    team.commands,
    standalone.commands,
    lab.commands,
    operations.commands,
):
    app.add_typer(commands)
projects.project.add_typer(models.project)
projects.project.add_typer(auditions.project)
projects.project.add_typer(reports.project)
adding.imports.add_typer(priorities.imports)
team.batch.add_typer(priorities.batch)
for group in (
    projects.project,
    adding.imports,
    units.unit,
    segments.segment,
    glossary.glossary,
    team.batch,
    links.link,
    team.suspect,
    operations.token,
):
    app.add_typer(group, no_args_is_help=True)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("riffle-mt"))
        raise typer.Exit


@app.callback()
def _riffle(
    version: Annotated[bool, typer.Option("--version", callback=_show_version, help="Print the version.")] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are piped into files, whatever the locale
    try:
        " ".join(sys.argv[1:]).encode()
    except UnicodeEncodeError:
        fail("An argument is not valid UTF-8. Rename the file, or set your terminal to UTF-8.")
    try:
        app(prog_name="riffle")
    except Exception as error:
        from ..errors import explain

        if isinstance(error, OSError):  # which may be about any path that the command was given
            fail(f"{error}. Check the path, its permissions and the free space.")
        if cause := explain(error):
            fail(cause)
        if isinstance(error, sqlite3.OperationalError):
            fail(f"The workspace's database refused the change: {error}. Try again, or run `riffle doctor`.")
        raise
