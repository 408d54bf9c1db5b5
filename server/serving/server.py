"""The running server: the web app, the scheduler, the workers, and Label Studio."""

import logging
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from typing import Any

from flask import Flask
from waitress.server import create_server

from ...integration.studio.client import Studio
from ...integration.studio.errors import StudioError
from ...integration.studio.local import LocalStudio, studio_installed
from ..access import tokens
from ..actions.translating import try_out
from ..dashboard import login_path
from ..environment import Environment
from ..errors import USER_ERRORS, RiffleError
from ..jobs.runner import ProcessRunner
from ..loop.channels.studio import StudioChannel
from ..loop.context import Loop
from ..loop.scheduler import Scheduler
from ..operations import studio_setup
from ..operations.studio_setup import KNOWN_STUDIO_FILE, NO_STUDIO, WEBHOOK_FILE, own_studio
from ..web.services import Services, StudioAccess
from ..workspace import Workspace
from .app import create_app

WEB_THREADS = 8
WATCH_SECONDS = 5

Tell = Callable[[str], None]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Server:
    url: str
    app: Flask
    services: Services
    local_studio: LocalStudio | None

    def login_url(self) -> str:
        return self.url + login_path(self.app)

    def start_studio(self) -> None:
        """Block until the local Label Studio, if there is one, answers. All else is already running."""
        if self.local_studio:
            logger.info("Riffle is at %s. Starting Label Studio, which takes up to a minute the first time.", self.url)
            self.local_studio.start()

    def keep_running(self) -> None:
        """Until interrupted. A local Label Studio that has died is started again."""
        while True:
            time.sleep(WATCH_SECONDS)
            try:
                if self.local_studio:
                    self.local_studio.start()
            except StudioError as error:
                logger.error("%s", error)


@contextmanager
def serving(
    environment: Environment,
    host: str,
    port: int,
    *,
    use_studio: bool = True,
    studio_port: int | None = None,
    tell: Tell = logger.warning,
) -> Iterator[Server]:
    with ExitStack() as stack:
        # What can be refused comes first, so that a mistake leaves no workspace behind.
        listener = stack.enter_context(_listen(host, port))
        studio = own_studio(environment) if use_studio else None
        if studio:
            studio_setup.check(environment, studio, tell)
        cluster = environment.cluster()
        workspace = Workspace(environment.riffle_home)
        stack.enter_context(workspace.serving())
        if studio:
            (workspace.home / KNOWN_STUDIO_FILE).write_text(studio.url, "utf-8")
        url, local = _address(host, listener.getsockname()[1]), None
        if use_studio and studio is None and studio_installed():
            local = LocalStudio(workspace.folder("studio"), studio_port, public_url=environment.label_studio_public_url)
            stack.callback(local.stop)
            studio = Studio(local.url, local.api_key)
        elif use_studio and studio is None:
            tell(NO_STUDIO)
        webhook_base = studio and studio_setup.webhook_base(environment, studio, url)
        (workspace.home / WEBHOOK_FILE).write_text(webhook_base or "", "utf-8")
        channel = studio and StudioChannel(workspace, studio, webhook_base)
        silence = 60 * environment.riffle_job_silence_minutes
        runner = ProcessRunner(
            cluster=cluster, at_once=cluster and environment.riffle_ray_jobs, silence_seconds=silence
        )
        quick_runner = ProcessRunner(["cpu"], silence_seconds=silence, is_quick=True)
        loop = Loop(workspace, runner, channel)
        scheduler = Scheduler(loop, environment)
        access = studio and _access(environment, studio, local)
        services = Services(loop, quick_runner, access, scheduler.poll_soon, environment)
        app = create_app(services)
        web = create_server(
            app, sockets=[listener.dup()], threads=WEB_THREADS, ident="riffle", **_behind_proxy(environment)
        )
        threading.Thread(target=web.run, name="riffle-web", daemon=True).start()
        for stop in (runner.close, quick_runner.close, scheduler.stop):
            stack.callback(stop)
        scheduler.start()
        threading.Thread(target=_load_offered_model, args=(services,), name="riffle-preload", daemon=True).start()
        yield Server(url, app, services, local)


def _load_offered_model(services: Services) -> None:
    """So that the first of LibreTranslate's clients does not wait for torch and the weights."""
    if project := next((each for each in tokens.offered_projects(services.db) if each.champion_id), None):
        with suppress(InterruptedError, *USER_ERRORS):  # The first request meets the same error, and reports it.
            try_out(services.quick_loop, project, ["Riffle loads its model."])


def _access(environment: Environment, studio: Studio, local: LocalStudio | None) -> StudioAccess:
    public = (environment.label_studio_public_url or studio.url).rstrip("/")
    return StudioAccess(public, lambda: public + studio.invite_url().removeprefix(studio.url), local and local.login)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise RiffleError(
            f"Riffle cannot listen on {host} port {port}: {cause}. Choose another --port or --host, "
            "or stop the program that is using it."
        ) from None


def _address(host: str, port: int) -> str:
    reachable = {"0.0.0.0": "127.0.0.1", "": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{reachable}]:{port}" if ":" in reachable else f"http://{reachable}:{port}"


def _behind_proxy(environment: Environment) -> dict[str, Any]:
    headers = {"x-forwarded-for", "x-forwarded-proto"}
    proxy = environment.riffle_trusted_proxy
    return {"trusted_proxy": proxy, "trusted_proxy_headers": headers} if proxy else {}
