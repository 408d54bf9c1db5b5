"""The metrics by name: sacreBLEU's, those that other packages add, and any function as `module:function`."""

import sys
from collections.abc import Callable, Iterable
from functools import cache
from importlib import invalidate_caches
from importlib.metadata import entry_points
from pathlib import Path
from pkgutil import resolve_name
from typing import Annotated

from pydantic import AfterValidator, Field

from .errors import ModelError

ENTRY_POINT_GROUP = "riffle.metrics"
BUILT_IN = ("chrf++", "chrf+", "chrf", "bleu")

SentenceMetric = Callable[[list[str], list[str], list[str]], Iterable[float]]
"""From the sources, the translations and the references to a score for each sentence. Higher is better."""


@cache
def _plugins() -> dict[str, str]:
    return {point.name: f"{point.module}:{point.attr}" for point in entry_points(group=ENTRY_POINT_GROUP)}


def metric_names() -> list[str]:
    return [*BUILT_IN, *sorted(_plugins().keys() - set(BUILT_IN))]


def _known(name: str) -> str:
    """It imports nothing."""
    if name not in BUILT_IN and ":" not in name and name not in _plugins():
        raise ValueError(f"Choose from {', '.join(metric_names())}, or your own MODULE:FUNCTION")
    return name


Metric = Annotated[str, AfterValidator(_known), Field(examples=list(BUILT_IN))]


def load_metric(name: str) -> SentenceMetric:
    """One that is not built in."""
    if ":" in name and (here := str(Path.cwd())) not in sys.path:
        sys.path.append(here)
    invalidate_caches()
    try:
        return resolve_name(_plugins().get(name, name).replace(".py:", ":"))
    except (ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise ModelError(
            f"The metric {name} cannot be loaded: {error}. Install it, or put its module in this folder."
        ) from error
