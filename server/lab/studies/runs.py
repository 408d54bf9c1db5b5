"""What the studies share: their sizes, their seeded draws, and one run in one order."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ....selection import Budget, SelectionSettings, count_words, needs_references
from ....training.decoding.settings import DecodeSettings
from ....training.results import OrderedResult, OrderedRun, Pair
from ....training.settings import TrainSettings
from ...errors import RiffleError
from ...jobs.selecting import Select
from ...jobs.training import SoupStep, TrainInOrder
from .. import plugins
from ..report.tables import metric_name
from ..rows import Row
from ..session import Materials, Session

DEFAULT_COUNT = 100


@dataclass(frozen=True)
class Plan:
    counts: list[int]
    subsets: int
    shuffles: int
    fixed: dict[str, Any] = field(default_factory=dict)
    """What a resumed study may not change. The other sizes can grow."""

    @property
    def count(self) -> int:
        return self.counts[0]


def plan_of(
    materials: Materials, *, subsets: int = 1, shuffles: int = 1, many_counts: bool = False, **fixed: Any
) -> Plan:
    """`subsets` and `shuffles` are the study's defaults. Where one is over 1, the study needs at least 2."""
    experiment, pool = materials.experiment, len(materials.data["pool"])
    check_flags(materials)
    counts = experiment.counts or [DEFAULT_COUNT]
    if len(counts) > 1 and not many_counts:
        raise RiffleError("This study takes one --count.")
    if max(counts) > pool:
        raise RiffleError(f"The pool has only {pool:,} pairs, so --count cannot be {max(counts):,}.")
    for name, default in (("subsets", subsets), ("shuffles", shuffles)):
        if default > 1 and getattr(experiment, name) == 1:
            raise RiffleError(f"This study compares {name}, so it needs --{name} 2 or more.")
    return Plan(counts, experiment.subsets or subsets, experiment.shuffles or shuffles, {"count": counts} | fixed)


def check_flags(materials: Materials, allowed: str = "") -> None:
    for flag in ("words", "rounds", "labeled", "background", "monolingual", "skips", "errors", "accepted_drafts"):
        if getattr(materials.experiment, flag) and flag != allowed:
            raise RiffleError(
                f"{flag} is for `riffle simulate`. This study starts from the base model, on --count pairs."
            )


def subset(lab: Session, number: int, count: int) -> list[Pair]:
    return random.Random(f"{lab.settings.seed} subset {number}").sample(lab.data["pool"], count)


def shuffled(lab: Session, items: Sequence[Any], *name: object) -> list[Any]:
    return random.Random(f"{lab.settings.seed} shuffle {name}").sample(items, len(items))


def strategies(lab: Session, usual: Sequence[str]) -> dict[str, str]:
    """The hash of each one's code, by name. It is a part of a row's key, so an edited strategy is run again."""
    found = {}
    for given in lab.experiment.strategies or usual:
        if (name := plugins.strategy_name(given)) in found:
            raise RiffleError(f"Two strategies are called {plugins.name_of(given)}. Give each a name of its own.")
        (code := plugins.strategy_code(name, given)).save(lab.notebook.out)
        found[name] = code.digest
    return found


def selected(lab: Session, strategy: str, budget: Budget, seed: int) -> list[Pair]:
    """The base model's picks, best first."""
    pool = lab.data["pool"]
    job = Select(
        spec=lab.spec,
        pool=[source for source, _ in pool],
        budget=budget,
        settings=lab.settings.only(SelectionSettings).model_copy(update={"strategy": strategy}),
        decoding=lab.settings.only(DecodeSettings),
        seed=seed,
        references=[target for _, target in pool] if needs_references(strategy) else None,
        cache=lab.notebook.out / "signals",
    )
    result = lab.run(strategy, job)
    if not result.selection.picks:
        raise RiffleError(f"{strategy} found nothing to pick in the pool. Try --set hold_back_junk=false.")
    return [pool[pick.index] for pick in result.selection.picks]


def train(
    lab: Session,
    key: Row,
    pairs: list[Pair],
    *,
    scored: Sequence[str] = ("test",),
    changes: Row | None = None,
    soup: SoupStep | None = None,
    **watching: Any,
) -> OrderedResult:
    run = OrderedRun(
        pairs=pairs,
        settings=lab.settings.only(TrainSettings).model_copy(update=changes),
        decoding=lab.settings.only(DecodeSettings),
        dropout_seed=lab.settings.seed,
        scored={role: lab.data[role] for role in scored},
        **watching,
    )
    label = ", ".join(f"{name} {value}" for name, value in key.items() if value is not None)
    return lab.run(label, TrainInOrder(lab.spec, run, soup))


def outcome(pairs: Sequence[Pair], result: OrderedResult) -> Row:
    row: Row = {"sentences": len(pairs), "words": sum(count_words(source) for source, _ in pairs)}
    for role, evaluation in result.scores.items():
        row |= {f"{role}_chrf": evaluation.chrf, f"{role}_score": evaluation.score}
    return row


def score_name(lab: Session) -> str:
    return f"test {metric_name(lab.settings.dev_metric)}"
