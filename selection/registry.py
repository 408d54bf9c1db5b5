"""The strategies by name: Riffle's own, and those that other packages add."""

from collections.abc import Callable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib.metadata import entry_points
from pkgutil import resolve_name
from typing import Any

from .errors import SelectionError

ENTRY_POINT_GROUP = "riffle.strategies"
DECODING_SHORTLIST = 10_000
EMBEDDING_SHORTLIST = 20_000


@dataclass(frozen=True)
class Strategy:
    location: str
    """`module:function`, imported only when it is used."""
    needs_model: bool = True
    shortlist: int | None = None
    """The most segments that it ranks, unless a setting says otherwise."""
    matches_lengths: bool = False
    needs_references: bool = False

    def load(self) -> Callable[..., Any]:
        try:
            return resolve_name(self.location)
        except (ImportError, AttributeError) as error:
            raise SelectionError(
                f"The strategy at {self.location} cannot be loaded: {error}. Reinstall its package, or choose another."
            ) from error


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


def find_strategy(name: str) -> Strategy:
    """A plugin cannot replace a built-in strategy, whose name people cite."""
    if strategy := BUILT_IN.get(name) or _plugins().get(name):
        return strategy
    names = strategy_names()
    guess = "".join(f" Did you mean {close}?" for close in get_close_matches(name, names, n=1))
    raise SelectionError(f"There is no strategy called {name!r}.{guess} Choose from: {', '.join(names)}.")


def needs_model(name: str) -> bool:
    return find_strategy(name).needs_model


def needs_references(name: str) -> bool:
    return find_strategy(name).needs_references
