"""The strategies by name: Riffle's own, those that other packages add, and any function as `module:function`."""

import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cache, partial
from importlib import invalidate_caches
from importlib.metadata import entry_points
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from .errors import SelectionError
from .parameters import split_assignments, value_of

ENTRY_POINT_GROUP = "riffle.strategies"
DECODING_SHORTLIST = 10_000
EMBEDDING_SHORTLIST = 20_000
IN_MEMORY = "python"
"""It stands for the module of a function that was handed over in Python, and cannot be imported."""

_in_memory: dict[str, Callable[..., Any]] = {}


@dataclass(frozen=True)
class Strategy:
    location: str
    """`module:function`, imported only when it is used."""
    needs_model: bool = True
    shortlist: int | None = None
    """The most segments that it ranks, unless a setting says otherwise."""
    matches_lengths: bool = False
    needs_references: bool = False
    is_installed: bool = True
    parameters: Mapping[str, Any] = field(default_factory=dict)

    @property
    def is_built_in(self) -> bool:
        return self.location.startswith(f"{__package__}.")

    def function(self) -> Callable[..., Any]:
        if self.location in _in_memory:
            return _in_memory[self.location]
        if not self.is_installed and (here := str(Path.cwd())) not in sys.path:
            sys.path.append(here)
        invalidate_caches()
        try:
            return resolve_name(self.location)
        except (ImportError, AttributeError, SyntaxError, ValueError) as error:
            fix = "Reinstall its package" if self.is_installed else "Put its module in this folder or on PYTHONPATH"
            raise SelectionError(
                f"The strategy at {self.location} cannot be loaded: {error}. {fix}, or choose another."
            ) from error

    def load(self) -> Callable[..., Any]:
        """The function, with its parameters filled in."""
        function = self.function()
        try:
            if not self.is_built_in:
                signature(function).bind("pool", **self.parameters)
        except (TypeError, ValueError) as error:
            raise SelectionError(
                f"The strategy at {self.location} cannot be called: {error}. It takes the pool, and then "
                "parameters that are written as NAME:KEY=VALUE."
            ) from None
        return partial(function, **self.parameters)


def _own(location: str, **traits: Any) -> Strategy:
    return Strategy(f"{__package__}.strategies.{location}", **traits)


BUILT_IN = {
    "random": _own("baselines:random", needs_model=False),
    "longest": _own("baselines:longest", needs_model=False),
    "shortest": _own("baselines:shortest", needs_model=False),
    "token-probability": _own("uncertainty:token_probability", shortlist=DECODING_SHORTLIST),
    "least-confidence": _own("uncertainty:token_probability", shortlist=DECODING_SHORTLIST),
    "margin": _own("uncertainty:margin", shortlist=DECODING_SHORTLIST),
    "token-entropy": _own("uncertainty:token_entropy", shortlist=DECODING_SHORTLIST),
    "total-entropy": _own("uncertainty:total_entropy", shortlist=DECODING_SHORTLIST),
    "bald": _own("dropout:bald", shortlist=DECODING_SHORTLIST),
    "lexical-similarity": _own("dropout:lexical_similarity", shortlist=DECODING_SHORTLIST),
    "core-set": _own("core_set:core_set"),
    "delfy": _own("delfy:delfy", needs_model=False),
    "te-delfy": _own("delfy:te_delfy", shortlist=DECODING_SHORTLIST),
    "facility-location": _own(
        "facility_location:facility_location", shortlist=EMBEDDING_SHORTLIST, matches_lengths=True
    ),
    "ngram-coverage": _own("ngram_coverage:ngram_coverage", needs_model=False, matches_lengths=True),
    "term-coverage": _own("term_coverage:term_coverage", needs_model=False, matches_lengths=True),
    "hybrid": _own("facility_location:hybrid", shortlist=DECODING_SHORTLIST, matches_lengths=True),
    "oracle-worst": _own("oracles:oracle_worst", shortlist=DECODING_SHORTLIST, needs_references=True),
    "oracle-best": _own("oracles:oracle_best", shortlist=DECODING_SHORTLIST, needs_references=True),
}


@cache
def _plugins() -> dict[str, Strategy]:
    return {point.name: Strategy(f"{point.module}:{point.attr}") for point in entry_points(group=ENTRY_POINT_GROUP)}


def strategy_names() -> list[str]:
    return [*BUILT_IN, *sorted(_plugins().keys() - BUILT_IN.keys())]


def name_in_memory(name: str, function: Callable[..., Any]) -> str:
    """Make a function a strategy of this process, and return what it is then called."""
    _in_memory[location := f"{IN_MEMORY}:{name}"] = function
    return location


def find_strategy(text: str) -> Strategy:
    """`text` is a name or `module:function`, and then any parameters, as in `mine:alpha=0.5`. It imports nothing."""
    name, given = split_assignments(text)
    strategy = _named(name)
    if given and strategy.is_built_in:
        raise SelectionError(f"{name} takes no parameters. Its options are settings: see `riffle settings`.")
    return replace(strategy, parameters={key: value_of(typed) for key, typed in given.items()})


def _named(name: str) -> Strategy:
    """A plugin cannot replace a built-in strategy, whose name people cite."""
    if strategy := BUILT_IN.get(name) or _plugins().get(name):
        return strategy
    if ":" in name:
        return Strategy(name.replace(".py:", ":"), is_installed=False)
    names = strategy_names()
    guess = "".join(f" Did you mean {close}?" for close in get_close_matches(name, names, n=1))
    raise SelectionError(
        f"There is no strategy called {name!r}.{guess} Choose from: {', '.join(names)}, or your own MODULE:FUNCTION."
    )


def needs_model(name: str) -> bool:
    return find_strategy(name).needs_model


def needs_references(name: str) -> bool:
    return find_strategy(name).needs_references
