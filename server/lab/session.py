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
from .splitting import split

Item = TypeVar("Item")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Materials:
    experiment: Experiment
    setup: Setup
    spec: ModelSpec
    model_facts: tuple[str, str | None]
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


def gather(experiment: Experiment, tell: Tell, *, needs_dev: bool = True) -> Materials:
    """A set that is not given is split off the pool. A simulation that is given a test set can do without dev."""
    settings = experiment.settings | ({} if experiment.seed is None else {"seed": experiment.seed})
    setup = set_up(experiment.model, experiment.source_lang, experiment.target_lang, settings, tell, experiment.reading)
    for name, given in (("strategy", experiment.strategies), ("dev_metric", experiment.metrics)):
        for each in given:
            resolve({name: each} if isinstance(each, str) else {})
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
        data[role] = kept
    sizes = {role: getattr(experiment, f"{role}_size") for role in ("test", "dev") if role not in data}
    if sizes == {"dev": None} and not needs_dev:
        tell("There is no dev set, so each run holds out a part of what it buys. --dev-size splits one off instead.")
    elif sizes:
        given = [pair for role, pairs in data.items() if role != "pool" for pair in pairs]
        data |= split(data["pool"], sizes, given)
        tell(f"Split the corpus: {', '.join(f'{role} {len(data[role]):,}' for role in ('pool', *sizes))}.")
    roles = [role for role in ("test", "dev", "labeled", "pool") if role in data]
    data = {role: _cut_down(data[role], getattr(experiment, f"{role}_size", None)) for role in roles}
    if experiment.background is not None:
        data["background"] = setup.read_pairs(experiment.background)
    if experiment.monolingual is not None:
        backwards = replace(setup, source_lang=setup.target_lang, target_lang=setup.source_lang)
        data["monolingual"] = [(text, "") for text in backwards.read_sources(experiment.monolingual)]
    return Materials(experiment, setup, spec, model_facts(spec), data)


@contextmanager
def session(
    materials: Materials, command: str, fixed: dict[str, Any], out: Path, progress: Progress
) -> Iterator[Session]:
    """`fixed` is what, besides the data, the model and the settings, may not change when the experiment is resumed."""
    experiment, spec, environment = materials.experiment, materials.spec, read_environment()
    cluster = environment.cluster(experiment.ray_address)
    # A comparison's rows name their strategy, seed and round, so more of those can be added.
    varied = {"strategy", *{"simulate": ("seed", "rounds"), "text": ("seed",)}.get(command, ())}
    design = {
        "command": command,
        "model": materials.model_facts[0],
        "weights_sha256": materials.model_facts[1],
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
        if experiment.test is None or (experiment.dev is None and "dev" in materials.data):
            _write_split(materials, out)
        yield Session(experiment, materials.setup, spec, materials.model_facts, materials.data, book, runner, progress)


def model_facts(spec: ModelSpec) -> tuple[str, str | None]:
    """Its name, which does not depend on where a folder lies, and the hash of a folder's weights."""
    folder = Path(spec.location)
    return folder.resolve().name if folder.is_dir() else spec.location, _weights_hash(folder)


def _write_split(materials: Materials, out: Path) -> None:
    (out / "split").mkdir(exist_ok=True)
    for role in materials.data.keys() & {"pool", "dev", "test"}:
        rows = ({"source": source, "target": target} for source, target in materials.data[role])
        notebook.write_rows(out / "split" / f"{role}.jsonl", rows)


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
