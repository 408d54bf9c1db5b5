"""An experiment under way: its data read and checked, its folder open, and a runner for its jobs."""

import hashlib
import json
import random
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from ...training.models.spec import ModelSpec
from ...training.progress import Progress
from ...training.results import Pair
from ..environment import read_environment
from ..errors import RiffleError
from ..jobs.job import Job
from ..jobs.runner import InlineRunner, ProcessRunner, Runner
from ..settings import ProjectSettings, merge, resolve
from ..standalone.setup import Setup, Tell, set_up
from ..wording import counted
from . import notebook
from .experiment import Experiment
from .notebook import Notebook

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Materials:
    experiment: Experiment
    setup: Setup
    spec: ModelSpec
    data: dict[str, list[Pair]]
    """By role. A source stands in only one of pool, labeled, dev and test."""

    @property
    def settings(self) -> ProjectSettings:
        return self.setup.settings

    @property
    def seeds(self) -> range:
        return range(self.settings.seed, self.settings.seed + self.experiment.seeds)

    def with_settings(self, defaults: dict[str, Any], fixed: dict[str, Any]) -> "Materials":
        return replace(self, setup=replace(self.setup, overrides=merge({}, defaults | self.setup.overrides | fixed)))


@dataclass(frozen=True)
class Session(Materials):
    notebook: Notebook
    runner: Runner
    progress: Progress

    def each(self, work: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """`parallel` at a time."""
        if self.experiment.parallel == 1:
            return list(map(work, items))
        pool = ThreadPoolExecutor(self.experiment.parallel)
        try:
            return list(pool.map(work, items))
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def run(self, label: str, job: Job[Result]) -> Result:
        return self.runner.run(job, lambda stage, *counts: self.progress(f"{label}: {stage}", *counts))


def gather(experiment: Experiment, tell: Tell) -> Materials:
    settings = experiment.settings | ({} if experiment.seed is None else {"seed": experiment.seed})
    setup = set_up(experiment.model, experiment.source_lang, experiment.target_lang, settings, tell, experiment.reading)
    for strategy in experiment.strategies:
        resolve({"strategy": strategy})
    spec, data, taken = setup.checked_spec(), {}, set()
    # Test comes first, so that a source in both sets leaves dev.
    for role in ("test", "dev", "labeled", "pool"):
        if (corpus := getattr(experiment, role)) is None:
            continue
        pairs = dict(reversed(listed := setup.read_pairs(corpus)))
        kept = [(source, pairs[source]) for source in dict(listed) if source not in taken]
        if not kept:
            raise RiffleError(f"Every source in the {role} file is in another of the files. Give separate sentences.")
        if len(kept) < len(pairs):
            tell(f"Left {counted(len(pairs) - len(kept), 'source')} out of the {role} file, as another file has them.")
        taken |= pairs.keys()
        data[role] = _cut_down(kept, getattr(experiment, f"{role}_size", None))
    if experiment.background is not None:
        data["background"] = setup.read_pairs(experiment.background)
    if experiment.monolingual is not None:
        backwards = replace(setup, source_lang=setup.target_lang, target_lang=setup.source_lang)
        data["monolingual"] = [(text, "") for text in backwards.read_sources(experiment.monolingual)]
    return Materials(experiment, setup, spec, data)


@contextmanager
def session(
    materials: Materials, command: str, fixed: dict[str, Any], out: Path, progress: Progress
) -> Iterator[Session]:
    """`fixed` is what, besides the data, the model and the settings, may not change when the experiment is resumed."""
    experiment, spec, environment = materials.experiment, materials.spec, read_environment()
    cluster = environment.cluster(experiment.ray_address)
    # A comparison's rows name their strategy and seed, so more of those can be added.
    varied = {"strategy", "seed"} if command in ("simulate", "text") else {"strategy"}
    design = {
        "command": command,
        "model": Path(spec.location).resolve().name if Path(spec.location).is_dir() else spec.location,
        "weights_sha256": _weights_hash(Path(spec.location)),
        "source_lang": spec.source_lang,
        "target_lang": spec.target_lang,
        **fixed,
        "data": {role: {"rows": len(rows), "sha256": sha256_of(rows)} for role, rows in materials.data.items()},
        "settings": materials.settings.model_dump(mode="json", exclude=varied),
    }
    with ExitStack() as stack:
        book, runner = stack.enter_context(notebook.opened(out, design)), InlineRunner(cluster)
        if experiment.parallel > 1:
            runner = ProcessRunner(cluster=cluster, at_once=experiment.parallel)
            stack.callback(runner.close)
        yield Session(experiment, materials.setup, spec, materials.data, book, runner, progress)


def sha256_of(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()


def _cut_down(pairs: list[Pair], size: int | None) -> list[Pair]:
    """The same sample whatever the seed, in the file's order."""
    if size is None or size >= len(pairs):
        return pairs
    return [pairs[index] for index in sorted(random.Random(0).sample(range(len(pairs)), size))]


def _weights_hash(folder: Path) -> str | None:
    hashes = []
    for path in sorted([*folder.glob("model*.safetensors"), *folder.glob("pytorch_model*.bin")]):
        with path.open("rb") as file:
            hashes.append(hashlib.file_digest(file, "sha256").hexdigest())
    return " ".join(hashes) or None
