"""Where the arms of a comparison differ, so that a gain is not credited to the wrong cause."""

import json
from collections.abc import Mapping
from typing import Any

from ...selection.registry import find_strategy
from ..store.projects import Project
from .report.tables import Table
from .run_list import Run

Facts = dict[str, str]


def facts_of(run: Run, project: Project, pool_size: int) -> Facts:
    """The settings as they took effect: some that are left unset depend on the strategy."""
    settings, strategy = project.settings, find_strategy(run.strategy)
    shortlist = strategy.shortlist if settings.shortlist_size is None else settings.shortlist_size
    facts: dict[str, Any] = {"model": run.model, "weights": (run.weights_sha256 or "")[:12]}
    facts |= settings.model_dump(mode="json", exclude={"seed"}) | {
        "match_lengths": strategy.matches_lengths if settings.match_lengths is None else settings.match_lengths,
        "shortlist_size": shortlist if strategy.needs_model and 0 < (shortlist or 0) < pool_size else "the whole pool",
        "reads references": strategy.needs_references,
        "code": run.code,
    }
    return {name: _written(value) for name, value in facts.items()}


def table(arms: Mapping[str, Facts]) -> Table:
    names = ["strategy", "code", *_differing(list(arms.values()))]
    caption = "Each arm's strategy and the hash of its code, and all else that the arms do not share."
    return Table("arms", caption, [{"arm": arm} | {name: facts[name] for name in names} for arm, facts in arms.items()])


def findings(arms: Mapping[str, Facts], baseline: str) -> list[str]:
    """One sentence for each group of arms that differ from the baseline in the same way."""
    groups: dict[str, list[str]] = {}
    for arm, facts in arms.items():
        names = _differing([facts, arms[baseline]])
        if listed := "; ".join(f"{name} is {facts[name]}, not {arms[baseline][name]}" for name in names):
            groups.setdefault(listed, []).append(arm)
    return [
        f"Apart from the strategy, {' and '.join(group)} {'differ' if group[1:] else 'differs'} from {baseline} "
        f"in this: {listed}."
        for listed, group in groups.items()
    ]


def _differing(arms: list[Facts]) -> list[str]:
    names = [name for name in arms[0] if len({facts[name] for facts in arms}) > 1]
    return [name for name in names if name not in ("strategy", "code", "weights" if "model" in names else "")]


def _written(value: Any) -> str:
    return value if isinstance(value, str) else "unset" if value is None else json.dumps(value, ensure_ascii=False)
