"""Decides which segments to pay for next."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .budget import Budget
from .errors import SelectionError
from .registry import needs_model, needs_references, strategy_names
from .results import Pick, Selection
from .settings import SelectionSettings
from .words import count_words, split_words

if TYPE_CHECKING:
    from .picking import select
    from .pool import Pool
    from .ranking import Ranking
    from .signals import Signals

__all__ = [
    "Budget",
    "Pick",
    "Pool",
    "Ranking",
    "Selection",
    "SelectionError",
    "SelectionSettings",
    "Signals",
    "count_words",
    "needs_model",
    "needs_references",
    "select",
    "split_words",
    "strategy_names",
]

# These need numpy, which a command that only reads settings should not wait for.
_LAZY = {"select": ".picking", "Pool": ".pool", "Ranking": ".ranking", "Signals": ".signals"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_LAZY[name], __name__), name)
