"""Riffle from Python: select, train, simulate and study, with no project or server."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from warnings import warn

from ...integration.formats import ReadOptions
from ...selection import Budget
from ...training.progress import Progress, silent
from ..errors import USER_ERRORS, RiffleError
from ..standalone.selecting import Picked, select_from
from ..standalone.setup import AlignedFiles, Corpus, set_up
from ..standalone.training import train_from
from .experiment import Experiment
from .plugins import strategy_name
from .report import Report
from .session import gather

__all__ = [
    "USER_ERRORS",
    "AlignedFiles",
    "Corpus",
    "Experiment",
    "Picked",
    "ReadOptions",
    "Report",
    "Trained",
    "select",
    "simulate",
    "study",
    "train",
]


@dataclass(frozen=True)
class Trained:
    folder: Path
    """A plain Hugging Face model: the winner, or the base model if nothing beat it on dev."""
    promoted: bool
    dev_chrf: float
    test_chrf: float | None
    result: dict[str, Any]
    """All of the folder's result.json, with every candidate."""


def select(
    pool: Corpus,
    *,
    strategy: str | Callable[..., Any] | None = None,
    count: int | None = None,
    words: int | None = None,
    labeled: Corpus | None = None,
    aim: Corpus | None = None,
    drafts: bool = False,
    model: str | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    reading: ReadOptions | None = None,
    progress: Progress = silent,
) -> list[Picked]:
    """The sentences most worth translating, best first, within a budget of `count` sentences or `words` words."""
    if (count is None) == (words is None) or (count or words or 0) < 1:
        raise RiffleError("Give one budget of at least 1: either count or words.")
    setup = set_up(
        model,
        source_lang,
        target_lang,
        _with(settings, strategy=strategy and strategy_name(strategy), seed=seed),
        warn,
        reading,
    )
    files = {"labeled_file": labeled, "aim_file": aim}
    return select_from(setup, pool, Budget(count, words), with_drafts=drafts, progress=progress, **files)


def train(
    labeled: Corpus,
    *,
    dev: Corpus,
    out: Path | str,
    test: Corpus | None = None,
    shuffles: int | None = None,
    model: str | None = None,
    source_lang: str | None = None,
    target_lang: str | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    reading: ReadOptions | None = None,
    progress: Progress = silent,
) -> Trained:
    """Fine-tune on several shuffles, and write what is best on dev to the new folder `out`."""
    setup = set_up(model, source_lang, target_lang, _with(settings, shuffles=shuffles, seed=seed), warn, reading)
    result = train_from(setup, labeled, dev, test, Path(out), progress)
    return Trained(Path(out), result["promoted"], result["dev_chrf"], result["test_chrf"], result)


def simulate(experiment: Experiment, out: Path | str, progress: Progress = silent) -> Report:
    """Run the loop for each arm and seed, with the pool's translations for a translator. It resumes in `out`."""
    from . import simulation

    return simulation.simulate(gather(experiment, warn, needs_dev=False), Path(out), progress)


def study(name: str, experiment: Experiment, out: Path | str, progress: Progress = silent) -> Report:
    """Run subsets, variance, shuffles, order-features, failure-modes or text. It resumes in `out`."""
    from . import studies

    return studies.study(name, gather(experiment, warn), Path(out), progress)


def _with(settings: Mapping[str, Any] | None, **arguments: Any) -> dict[str, Any]:
    return {**(settings or {}), **{name: value for name, value in arguments.items() if value is not None}}
