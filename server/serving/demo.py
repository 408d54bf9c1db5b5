"""The demo: the real server and Label Studio, with Django's German catalogues standing in for a translator."""

import importlib.util
import random
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from ...integration.formats import ReadOptions, Unit, read_units, write_units
from ...integration.studio.client import project_path
from ...integration.studio.local import LocalStudio, studio_installed
from ...integration.studio.simulated import SimulatedTranslator
from ...training.progress import Progress
from ..actions import imports, projects
from ..environment import Environment
from ..errors import Conflict, JobFailed, RiffleError
from ..reports.curve import CurvePoint, curve
from ..reports.status import Status, status
from ..store.imports import Role
from ..store.projects import Project
from ..text import normalize
from .server import Server, serving

MODEL = "google-t5/t5-small"
SETTINGS = {"round_sentences": 60, "shuffles": 2, "reserve_share": 0}
ANSWERED_ROUNDS = 2
DEV_PAIRS, TEST_PAIRS = 60, 100
SOURCE_WORDS = range(3, 16)
STUCK_SECONDS = 900


@dataclass(frozen=True)
class Demo:
    server: Server
    studio: LocalStudio
    project: Project
    references: dict[str, str]

    def play(self, progress: Progress) -> list[CurvePoint]:
        """Answer the first rounds, and return their curve once the next is published."""
        progress("starting Label Studio", 0, 0)
        self.studio.start()
        translator = SimulatedTranslator(self.studio.url, self.studio.api_key)
        activity, since = "", time.monotonic()
        while (now := self._status()).step != "translating" or (now.round or 0) <= ANSWERED_ROUNDS:
            if now.activity != activity:
                activity, since = now.activity, time.monotonic()
            if self.server.services.loop.fresh(self.project).failures or time.monotonic() - since > STUCK_SECONDS:
                raise JobFailed(f"The demo cannot go on. {now.activity}")
            job = now.progress
            done, total = (job.done, job.total) if job else (now.batch_done, now.batch_tasks)
            progress(f"round {now.round or 0}: {job.stage if job else now.step or 'starting'}", done, total)
            if now.step == "translating" and now.batch_done < now.batch_tasks:
                translator.answer_open_tasks(now.studio_projects["translate"], self.references.__getitem__)
            time.sleep(0.5)
        return curve(self.server.services.db, self.project).points

    def open_round_url(self) -> str:
        return self.studio.url + project_path(self._status().studio_projects["translate"])

    def _status(self) -> Status:
        services = self.server.services
        return status(services.workspace, services.loop.fresh(self.project))


@contextmanager
def running_demo(home: Path | None = None) -> Iterator[Demo]:
    """On free ports, and in a temporary workspace unless `home` is given. The environment's settings are not read."""
    if not studio_installed():
        raise RiffleError("The demo needs Label Studio. Run: pip install 'riffle-mt[studio]'")
    if home and home.exists() and any(home.iterdir()):
        raise Conflict(f"{home} is not empty. Give the demo a new folder.")
    pairs = django_pairs()
    with TemporaryDirectory(prefix="riffle-demo-", ignore_cleanup_errors=True) as scratch:
        environment = Environment.model_construct(riffle_home=home or Path(scratch, "workspace"))
        with serving(environment, "127.0.0.1", 0) as server:
            assert server.local_studio
            workspace = server.services.workspace
            project, _ = projects.create(workspace.db, "demo", "en", "de", MODEL, SETTINGS)
            dev, test = pairs[:DEV_PAIRS], pairs[DEV_PAIRS : DEV_PAIRS + TEST_PAIRS]
            pool = [Unit(pair.source) for pair in pairs[DEV_PAIRS + TEST_PAIRS :]]
            sets: dict[Role, list[Unit]] = {"dev": dev, "test": test, "pool": pool}
            for role, units in sets.items():
                write_units(path := Path(scratch, f"django-{role}.jsonl"), units, "en", "de")
                imports.add(workspace, project, path, role=role, licence="BSD-3-Clause, Django's translators")
            projects.start(workspace.db, project)
            yield Demo(server, server.local_studio, project, {pair.source: pair.target or "" for pair in pairs})


def django_pairs() -> list[Unit]:
    """Distinct messages of a few words with their German translations, in a fixed random order."""
    django = importlib.util.find_spec("django")
    assert django and django.origin  # Label Studio depends on it
    options, pairs = ReadOptions(source_lang="en", target_lang="de"), {}
    for catalogue in sorted(Path(django.origin).parent.glob("**/locale/de/LC_MESSAGES/*.po")):
        for unit in read_units(catalogue, options):
            if unit.target and len(unit.source.split()) in SOURCE_WORDS:
                pairs.setdefault(normalize(unit.source), normalize(unit.target))
    return [Unit(*pair) for pair in random.Random(0).sample(list(pairs.items()), len(pairs))]
