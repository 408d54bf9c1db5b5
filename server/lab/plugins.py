"""A strategy or a metric as an experiment is given it: by its name, or as a function."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name
from typing import Any

from ...selection import registry
from ...training import metric_names
from ...training.results import Pair
from ..errors import RiffleError
from . import source_code
from .source_code import Code

Plugin = str | Callable[..., Any]


def name_of(plugin: Plugin) -> str:
    if isinstance(plugin, partial):
        return name_of(plugin.func)
    return plugin if isinstance(plugin, str) else getattr(plugin, "__name__", type(plugin).__name__)


def strategy_name(strategy: Plugin, label: str | None = None, parallel: int = 1) -> str:
    """What the setting `strategy` calls it."""
    if isinstance(strategy, str):
        return strategy
    if location := _importable(strategy):
        return location
    if parallel > 1:
        raise RiffleError(
            f"Parallel runs are other processes, which cannot import {name_of(strategy)}. Define it at the top level "
            "of a file, and give its parameters in an arm. Or leave `parallel` at 1."
        )
    return registry.name_in_memory(
        "".join(each if each.isalnum() else "_" for each in label or name_of(strategy)), strategy
    )


def strategy_code(name: str, given: Plugin | None = None) -> Code:
    """It raises if the strategy cannot be loaded, or called with its parameters."""
    strategy = registry.find_strategy(name)
    if callable(given):
        code = source_code.of_object(given)
    else:
        code = source_code.of_named(strategy.function, strategy.location.partition(":")[0])
    strategy.load()
    return code


def metric_code(metric: Plugin) -> Code | None:
    """None for one that is built in."""
    if callable(metric):
        return source_code.of_object(metric)
    return None if metric in metric_names.BUILT_IN else source_code.of_named(partial(metric_names.load_metric, metric))


@dataclass(frozen=True)
class ReportMetric:
    plugin: Plugin
    code: Code | None

    @property
    def name(self) -> str:
        return name_of(self.plugin)

    def score(self, pairs: list[Pair], outputs: list[str]) -> float:
        from ...training.metrics import Statistics, sentence_scores  # sacreBLEU is slow to import.

        sources, references = zip(*pairs, strict=True)
        if callable(self.plugin):
            return float(sentence_scores.__wrapped__(self.plugin, sources, tuple(outputs), references).mean())
        return Statistics(outputs, references, self.plugin, sources).score()


def _importable(function: Any) -> str | None:
    """Where another process would find this very function."""
    with suppress(AttributeError, ImportError, KeyError, ValueError):
        location = f"{function.__module__}:{function.__qualname__}"
        if sys.modules[function.__module__].__file__ and resolve_name(location) is function:
            return location
    return None
