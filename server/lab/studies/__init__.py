"""The studies of the two papers. Each module's `run` makes the runs that are missing, and returns the report."""

from pathlib import Path
from types import ModuleType

from ....training.progress import Progress
from ...errors import RiffleError
from .. import plugins
from ..experiment import Experiment
from ..report import Report, publish
from ..session import Materials, session
from . import failure_modes, order_features, shuffles, subsets, text, variance

STUDIES: dict[str, ModuleType] = {
    "subsets": subsets,
    "variance": variance,
    "shuffles": shuffles,
    "order-features": order_features,
    "failure-modes": failure_modes,
    "text": text,
}
OWN_FLAGS = {
    "subsets": ("subsets", "variance"),
    "shuffles": ("variance", "shuffles", "order-features", "failure-modes"),
    "strategies": ("shuffles", "text"),
    "seeds": ("text",),
    "arms": (),
    "baseline": (),
    "metrics": (),
    "batch_sizes": ("variance",),
    "learning_rates": ("variance",),
    "paraphrases": ("failure-modes",),
    "word_lists": ("failure-modes",),
}


def study(name: str, materials: Materials, out: Path, progress: Progress) -> Report:
    if name not in STUDIES:
        raise RiffleError(f"There is no study called {name!r}. Choose from: {', '.join(STUDIES)}.")
    given = {flag for flag in OWN_FLAGS if getattr(materials.experiment, flag) != Experiment.model_fields[flag].default}
    if idle := sorted(flag for flag in given if name not in OWN_FLAGS[flag]):
        materials.setup.tell(f"The study {name} makes no use of: {', '.join(idle)}.")
    # Planned first, so that sizes which are refused leave no folder behind.
    plan = STUDIES[name].plan(materials)
    for strategy in materials.experiment.strategies:
        plugins.strategy_code(plugins.strategy_name(strategy, parallel=materials.experiment.parallel), strategy)
    metric = plugins.metric_code(materials.settings.dev_metric)
    with session(
        materials, name, plan.fixed | ({"metric_code": metric.digest} if metric else {}), out, progress
    ) as lab:
        return publish(STUDIES[name].run(lab, plan), lab.notebook)
