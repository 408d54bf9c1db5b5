"""The arms of a comparison. Each is a strategy, a model and settings, under a name."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from inspect import Parameter, signature
from typing import Any

from ...selection import strategy_names
from ...selection.parameters import join_assignments, split_assignments, value_of
from ...selection.registry import find_strategy
from ...training.models.spec import ModelSpec
from ..errors import RiffleError
from ..settings import ProjectSettings, merge, resolve
from . import plugins, source_code
from .plugins import Plugin
from .session import Materials, model_facts
from .source_code import Code

_ROUND_SIZES = ("round_sentences", "round_words")


@dataclass(frozen=True)
class Arm:
    name: str
    strategy: str
    """With its parameters."""
    code: Code
    spec: ModelSpec
    changes: dict[str, Any]
    """The settings that it does not share with the other arms."""
    overrides: dict[str, Any]
    metric_code: Code | None
    model_facts: tuple[str, str | None]
    is_from_python: bool

    @property
    def settings(self) -> ProjectSettings:
        return resolve(self.overrides)


def arms_of(materials: Materials, fixed: frozenset[str]) -> list[Arm]:
    """A strategy that is given alone is an arm of its own name. No arm may change the settings in `fixed`."""
    arms: dict[str, Arm] = {}
    for name, strategy, values in list(_asked_for(materials)):
        if name in arms:
            raise RiffleError(f"Two arms are called {name}. Give each a name of its own.")
        arms[name] = _arm(materials, name, strategy, values, fixed)
    return list(arms.values())


def _asked_for(materials: Materials) -> Iterator[tuple[str, Plugin, dict[str, Any]]]:
    experiment, usual = materials.experiment, materials.settings.strategy
    for strategy in experiment.strategies or [usual] * (not experiment.arms):
        yield plugins.name_of(strategy), strategy, {}
    if isinstance(experiment.arms, dict):
        listed = [(name, name, dict(values)) for name, values in experiment.arms.items()]
    else:
        listed = [(text.strip(), *split_assignments(text)) for text in experiment.arms]
    for whole, name, values in listed:
        if not name or "=" in name:
            raise RiffleError(f"The arm {whole!r} has no name. Write NAME:KEY=VALUE, such as long:epochs=20.")
        if "strategy" in values:
            yield name, values.pop("strategy"), values
        elif strategy := _strategy_called(name, experiment.strategies):
            yield whole, strategy, values
        else:
            materials.setup.tell(f"No strategy is called {name}, so that arm picks by {usual}.")
            yield name, usual, values


def _strategy_called(name: str, given: list[Plugin]) -> Plugin | None:
    """A strategy of the user's that is given too may be called by its module or its function alone."""
    if ":" in name or name in strategy_names():
        return name
    own = [each if callable(each) else split_assignments(each)[0] for each in given]
    return next((each for each in own if name in plugins.name_of(each).split(":")), None)


def _arm(materials: Materials, name: str, given: Plugin, values: dict[str, Any], fixed: frozenset[str]) -> Arm:
    setup, model = materials.setup, values.pop("model", None)
    strategy, typed = split_assignments(plugins.strategy_name(given, name, materials.experiment.parallel))
    parameters = _parameters(name, strategy, values)
    strategy = join_assignments(strategy, typed | parameters)
    own = {key.lower().replace("-", "_"): value for key, value in values.items() if key not in parameters}
    if refused := sorted(own.keys() & fixed):
        raise RiffleError(f"The arm {name} cannot set {refused[0]}, as the simulation sets that for every arm.")
    other_size = dict.fromkeys(_ROUND_SIZES, "") if own.keys() & set(_ROUND_SIZES) else {}
    overrides = merge(setup.overrides, other_size | own | {"strategy": strategy})
    settings, spec = resolve(overrides), materials.spec
    if model or settings.related_lang != spec.related_lang:
        spec = replace(setup, model=str(model or setup.model), overrides=overrides).checked_spec()
    changes = settings.model_dump(mode="json", include=set(own))
    facts = materials.model_facts if spec == materials.spec else model_facts(spec)
    code, metric_code = plugins.strategy_code(strategy, given), plugins.metric_code(settings.dev_metric)
    return Arm(name, strategy, code, spec, changes, overrides, metric_code, facts, callable(given))


def _parameters(arm: str, name: str, values: Mapping[str, Any]) -> dict[str, str]:
    """Those of an arm's values that go to the strategy's function, as they would be typed."""
    if (strategy := find_strategy(name)).is_built_in or not values:
        return {}
    source_code.of_named(strategy.function)  # an edit may have added a parameter
    _, *taken = signature(strategy.function()).parameters.values() or [None]
    names = [each.name for each in taken if each and each.kind not in (Parameter.VAR_KEYWORD, Parameter.VAR_POSITIONAL)]
    others = [key for key in values if key.lower().replace("-", "_") not in ProjectSettings.model_fields]
    if both := [key for key in values if key in names and key not in others]:
        raise RiffleError(f"In the arm {arm}, {both[0]} is a setting and a parameter of {name}. Rename the parameter.")
    if len(names) == len(taken) and (unknown := [key for key in others if key not in names]):
        raise RiffleError(
            f"In the arm {arm}, {unknown[0]} is neither a setting nor a parameter of {name}, which takes "
            f"{', '.join(names) or 'none'}. `riffle settings` lists the settings."
        )
    return {key: _typed(arm, key, values[key]) for key in others}


def _typed(arm: str, key: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value_of(repr(value)), str):
        raise RiffleError(f"In the arm {arm}, {key} is no plain value. Bind it with functools.partial instead.")
    return repr(value)
