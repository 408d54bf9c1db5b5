"""Running the server, the demo, and admin tokens."""

import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from .output import progress_bar, say, show_table, tell

if TYPE_CHECKING:
    from ..serving import Server

commands = Typer()
token = Typer(name="token", help="Create, list and revoke admin tokens.")

Label = Annotated[str, Argument(metavar="LABEL", help="Who or what uses the token.")]


@commands.command()
def demo(
    exit_after: Annotated[bool, Option("--exit", help="Shut down after the table.")] = False,
    home: Annotated[Path | None, Option(help="Keep the demo's workspace in this new folder.")] = None,
) -> None:
    """Run two rounds with a real Label Studio, t5-small and a simulated translator."""
    from ..demo import running_demo

    _stop_on_sigterm()
    tell("Starting Label Studio and t5-small. The two rounds take about five minutes.")
    with running_demo(home) as running:
        with progress_bar() as progress:
            points = running.play(progress)
        rows = ([point.round, point.words, point.dev_chrf, point.test_chrf] for point in points)
        show_table(["round", "words paid", "dev chrF++", "test chrF++"], rows)
        say("", f"Round {len(points)} is open. Translate it at {running.open_round_url()}", *_addresses(running.server))
        if sys.stdin.isatty() and not exit_after:
            tell("Press Ctrl+C to stop." + ("" if home else " The demo's workspace is then deleted."))
            with suppress(KeyboardInterrupt):
                running.server.keep_running()


@commands.command()
def serve(
    host: Annotated[str, Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, Option(min=0, max=65535, help="The port of the API and the dashboard.")] = 8400,
    studio: Annotated[bool, Option(help="Use Label Studio; without it, batches go out as sheets.")] = True,
    studio_port: Annotated[int | None, Option(min=1, max=65535, help="The port of the local Label Studio.")] = None,
) -> None:
    """Run the rounds, the API and the dashboard, and a local Label Studio unless you name your own."""
    import logging

    from ..environment import read_environment
    from ..serving import serving
    from ..store import projects

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    _stop_on_sigterm()
    running = serving(read_environment(), host, port, use_studio=studio, studio_port=studio_port, tell=tell)
    with suppress(KeyboardInterrupt), running as server:
        server.start_studio()
        say(*_addresses(server))
        for project in projects.every(server.services.db):
            if project.state == "new":
                tell(
                    f"{project.name} is not started. Start it in the dashboard, or: riffle project start {project.name}"
                )
        server.keep_running()


@token.command()
def create(label: Label) -> None:
    """Print a new admin token. It is shown only this once."""
    from ..store import tokens
    from .opening import open_workspace

    say(tokens.create(open_workspace(create=True).db, label))


@token.command("list")
def list_tokens() -> None:
    """List the tokens' labels."""
    from ..store import tokens
    from .opening import open_workspace

    show_table(["label", "created"], ([row["label"], row["created_at"]] for row in tokens.every(open_workspace().db)))


@token.command()
def revoke(label: Label) -> None:
    """Make a token, and the logins made with it, stop working."""
    from ..store import tokens
    from .opening import open_workspace

    tokens.revoke(open_workspace().db, label)
    say(f"Revoked {label}.")


def _stop_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def _addresses(server: "Server") -> list[str]:
    lines = [f"Dashboard:    {server.login_url()}  (this link logs in once)", f"API:          {server.url}/api/v1"]
    if access := server.services.studio:
        lines.append(f"Label Studio: {access.url}")
        if access.login:
            lines.append(f"  login:      {access.login[0]}  password: {access.login[1]}")
    return lines
