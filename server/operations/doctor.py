"""Checks of everything that a server needs. Each finding names its fix."""

import os
import secrets
import shutil
import sqlite3
import time
from collections.abc import Callable, Iterator
from tempfile import TemporaryFile
from typing import Literal

from pydantic import BaseModel

from ...integration.studio.client import Studio
from ...integration.studio.local import LocalStudio, studio_installed
from ...training.decoding.settings import DecodeSettings
from ...training.models.inspection import check_reachable, inspect_model
from ...training.models.spec import hosted_name
from ..environment import Environment, read_environment
from ..errors import READ_ONLY, USER_ERRORS, NotFound, storage_problem
from ..jobs.decoding import Translate
from ..jobs.job import ListDevices
from ..jobs.runner import InlineRunner
from ..loop.context import Loop
from ..loop.models.hosting import model_in_use, where_text_goes
from ..loop.readiness import rebuild_wait
from ..loop.work.budget import ledger
from ..store import damage, invariants, projects
from ..store.projects import Project
from ..workspace import Workspace
from . import losses
from .studio_setup import NO_STUDIO, PROBE_PATH, WEBHOOK_FILE, own_studio, probe_file

COMFORTABLE_BYTES = 10**10
PROBE_SECONDS = 5
NOT_SERVED = "It is checked while `riffle serve` runs. Start that, and run this again."

Verdict = Literal["ok", "warning", "failed"]
Findings = Iterator[tuple[Verdict, str]]


class Check(BaseModel):
    subject: str
    verdict: Verdict
    message: str


def examine(environment: Environment) -> Iterator[Check]:
    """Changes nothing, but for a project that it makes and deletes in Label Studio."""
    yield from _checks("device", lambda: _device(environment))
    yield from _checks("disk", lambda: _disk(environment))
    try:
        workspace = Workspace(environment.riffle_home, create=False, upgrade=False)
    except USER_ERRORS as error:
        workspace = None
        yield Check(
            subject="database", verdict="warning" if isinstance(error, NotFound) else "failed", message=str(error)
        )
    else:
        yield from _checks("database", lambda: _database(workspace))
        yield from _checks("files", lambda: _files(workspace))
        yield from _checks("model", lambda: _models(workspace))
    yield from _checks("Label Studio", lambda: _studio(environment, workspace))
    yield from _checks("webhook", lambda: _webhook(environment, workspace))


def _checks(subject: str, find: Callable[[], Findings]) -> Iterator[Check]:
    try:
        yield from (Check(subject=subject, verdict=verdict, message=message) for verdict, message in find())
    except USER_ERRORS as error:
        yield Check(subject=subject, verdict="failed", message=str(error))
    except sqlite3.DatabaseError as error:
        yield Check(subject=subject, verdict="failed", message=storage_problem(error) or f"{error}.")
    except OSError as error:
        yield Check(subject=subject, verdict="failed", message=f"{error}. Check the permissions and the free space.")


def _device(environment: Environment) -> Findings:
    from ...training.devices import prepare_device  # It imports torch.

    devices = InlineRunner().run(ListDevices())
    for device in devices:
        prepare_device(device)
    if devices != ["cpu"] or environment.riffle_device == "cpu":
        yield "ok", f"PyTorch has run a test computation on {', '.join(devices)}."
    else:
        yield (
            "warning",
            "There is no GPU, so large models train slowly. If the machine has one, install a CUDA build of torch.",
        )
    if cluster := environment.cluster():
        from ..jobs.ray_workers import capacity

        yield "ok", f"The Ray cluster at {cluster.address} runs {capacity(cluster)[1]} tasks at once."


def _disk(environment: Environment) -> Findings:
    home = environment.riffle_home.resolve()
    folder = next(path for path in (home, *home.parents) if path.exists())
    if home.exists() and not os.access(home, os.W_OK):
        yield "warning", READ_ONLY
        return
    with TemporaryFile(dir=folder, buffering=0) as probe:
        probe.write(bytes(4096))
    if (free := shutil.disk_usage(folder).free) > COMFORTABLE_BYTES:
        yield "ok", f"{free / 1e9:,.0f} GB are free."
    else:
        yield (
            "warning",
            f"Only {free / 1e9:.1f} GB are free, and a model takes up to 3. Make room, or lower keep_checkpoints.",
        )


def _database(workspace: Workspace) -> Findings:
    db = workspace.db
    damage.check(db)
    damage.check_references(db)
    if workspace.is_older:
        yield "warning", "An older Riffle wrote it. Any command but this and `riffle backup` upgrades it, if it can."
    found = invariants.breaches(db)
    for breach in found:
        yield "failed", f"{breach} Restore a backup, and report this as a fault."
    for project in projects.every(db):
        if ledger(db, project).is_overspent:
            yield "warning", f"{project.name} has paid or promised more than its budget. Raise the budget."
        if project.state == "failed":
            yield "failed", f"{project.name} has stopped: {project.reason} Run: riffle project resume {project.name}"
    if not found:
        yield "ok", f"{workspace.home} is sound."


def _files(workspace: Workspace) -> Findings:
    lost = list(losses.lost_copies(workspace.db, workspace.home))
    for loss in lost:
        yield "failed", loss
    if not lost:
        yield "ok", "The copy of every current file is intact."


def _models(workspace: Workspace) -> Findings:
    for project in projects.every(workspace.db):
        lost = list(losses.lost_models(workspace.db, workspace.home, [project]))
        for loss in lost:
            yield "failed", loss
        try:
            if not lost:
                yield _model(Loop(workspace, InlineRunner()), project)
        except USER_ERRORS as error:
            yield "failed", f"{project.name}: {error}"


def _model(loop: Loop, project: Project) -> tuple[Verdict, str]:
    if name := hosted_name(model_in_use(loop.workspace, project)):
        read_environment().hosted_url()
        return "ok", f"{project.name}: {where_text_goes([name])} Nothing was sent to check it, as that costs tokens."
    if project.champion_id is None:
        check_reachable(project.model)
        inspect_model(project.base_spec)
        return "ok", f"{project.name}: {project.model} is within reach."
    champion = loop.champion(project)
    if project.requested == "rebuild":
        return "warning", f"{project.name}: {rebuild_wait(loop.workspace, project)}"
    loop.runner.run(Translate(loop.spec(champion), ["Test"], DecodeSettings(max_new_tokens=4)))
    return "ok", f"{project.name}: checkpoint {champion.id}, the champion, is intact and translates."


def _client(environment: Environment, workspace: Workspace | None) -> Studio | None:
    if studio := own_studio(environment):
        return studio
    if workspace and workspace.is_served() and (local := LocalStudio(workspace.home / "studio")).login_path.exists():
        return Studio(local.url, local.api_key)
    return None


def _studio(environment: Environment, workspace: Workspace | None) -> Findings:
    if studio := _client(environment, workspace):
        studio.check()
        yield "ok", f"{studio.url} answers, and accepts the token."
    else:
        yield ("ok", "It is installed, and `riffle serve` starts it.") if studio_installed() else ("warning", NO_STUDIO)


def _webhook(environment: Environment, workspace: Workspace | None) -> Findings:
    """Has Label Studio call the running server, as only that shows what it can reach."""
    if not workspace or not workspace.is_served() or not (studio := _client(environment, workspace)):
        yield "warning", f"{NOT_SERVED} It also needs a Label Studio."
        return
    if not (base := (workspace.home / WEBHOOK_FILE).read_text("utf-8")):
        yield "warning", "There is none, so answers wait for the next poll. Set RIFFLE_URL to have them at once."
        return
    code = secrets.token_hex(16)
    (awaited := probe_file(workspace, code)).touch()
    try:
        studio.call_back(f"{base}{PROBE_PATH}/{code}")
        deadline = time.monotonic() + PROBE_SECONDS
        while awaited.exists() and time.monotonic() < deadline:
            time.sleep(0.1)
        if awaited.exists():
            yield "failed", f"Label Studio's call to {base} did not arrive. Correct RIFFLE_URL, --host or the firewall."
        else:
            yield "ok", f"Label Studio reaches Riffle at {base}."
    finally:
        awaited.unlink(missing_ok=True)
