"""Running the server and the demo."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from .options import USUAL_PORT
from .output import progress_bar, say, show_table, tell

if TYPE_CHECKING:
    from ..serving.server import Server

commands = Typer()


@commands.command()
def demo(
    exit_after: Annotated[bool, Option("--exit", help="Stop as soon as the results are shown.")] = False,
    home: Annotated[Path | None, Option(help="Keep the demo's workspace in this new folder.")] = None,
) -> None:
    """Watch Riffle work, with a simulated translator.

    It runs two rounds from English into German, through Label Studio. It downloads a small model, takes about five
    minutes, and leaves your own projects alone.
    """
    from ..serving.demo import running_demo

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
    port: Annotated[int, Option(min=0, max=65535, help="The port of the API and the dashboard.")] = USUAL_PORT,
    studio: Annotated[bool, Option(help="With --no-studio, work goes out only as sheets and personal links.")] = True,
    studio_port: Annotated[int | None, Option(min=1, max=65535, help="The port of the local Label Studio.")] = None,
    logins: Annotated[
        bool, Option(help="Print a login link and Label Studio's password. Give --no-logins if the output is logged.")
    ] = True,
) -> None:
    """Run the server, with the dashboard and Label Studio.

    It moves the started projects on, and answers the API, until you press Ctrl+C. Label Studio is the website where
    translators work. Riffle starts one, unless you have connected it to your own.
    """
    import logging

    from .. import logs
    from ..environment import read_environment
    from ..serving.server import serving
    from ..store import projects

    logs.configure()
    _stop_on_sigterm()
    warn = logging.getLogger(__name__).warning
    running = serving(read_environment(), host, port, use_studio=studio, studio_port=studio_port, tell=warn)
    with suppress(KeyboardInterrupt), running as server:
        server.start_studio()
        say(*_addresses(server, logins))
        for project in projects.every(server.services.db):
            if project.state == "new":
                warn(
                    f"{project.name} is not started. Start it in the dashboard, or: riffle project start {project.name}"
                )
        server.keep_running()
    # Everything is stored and every child has ended. Python would wait for a thread in a slow call to Label Studio.
    os._exit(0)


def _stop_on_sigterm() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)


def _addresses(server: "Server", logins: bool = True) -> list[str]:
    dashboard = f"{server.login_url()}  (this link logs in once)" if logins else server.url
    lines = [f"Dashboard:    {dashboard}", f"API:          {server.url}/api/v1"]
    if access := server.services.studio:
        lines.append(f"Label Studio: {access.url}")
        if access.login and logins:
            lines.append(f"  login:      {access.login[0]}  password: {access.login[1]}")
    return lines
