"""A project's settings: one flat set of names over the loop, the selection, the trainer and the decoder."""

import json
import re
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any, TypeVar, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from ...selection import settings as selection
from ...training import settings as training
from ...training.decoding import settings as decoding
from ..errors import USER_ERRORS, RiffleError, WrongSettings
from . import loop
from .hosted import HostedSettings
from .loop import BackTranslationSettings, BudgetSettings, RoundSettings, TeamSettings
from .memory import MemorySettings
from .numbers import check_unambiguous

DEFAULT_MODEL = "facebook/m2m100_418M"
PAPER_MODEL = "facebook/mbart-large-50"
PAPER = selection.PAPER | training.PAPER | decoding.PAPER | loop.PAPER | {"buy_matches": True}
ZHAO = PAPER | decoding.ZHAO_BEAM | {"dev_metric": "bleu", "keep_optimizer": True, "delfy_labeled_decay": 1.0}
PRESETS = {"paper": PAPER, "zhao": ZHAO}

GROUPS: dict[str, type[BaseModel]] = {
    "Rounds": RoundSettings,
    "Budget and stopping": BudgetSettings,
    "Team": TeamSettings,
    "Memory and confidence": MemorySettings,
    "Selection": selection.SelectionSettings,
    "Training": training.TrainSettings,
    "Decoding": decoding.DecodeSettings,
    "Language models": HostedSettings,
    "Back-translation": BackTranslationSettings,
}

Group = TypeVar("Group", bound=BaseModel)
_PLAINER = {
    "int_parsing": "it must be a whole number",
    "int_from_float": "it must be a whole number",
    "float_parsing": "it must be a number",
    "bool_parsing": "it must be true or false",
}
"""For the kinds of error that pydantic words for programmers."""


class ProjectSettings(
    BackTranslationSettings,
    HostedSettings,
    decoding.DecodeSettings,
    training.TrainSettings,
    selection.SelectionSettings,
    MemorySettings,
    TeamSettings,
    BudgetSettings,
    RoundSettings,
):
    def only(self, group: type[Group]) -> Group:
        return group(**{name: getattr(self, name) for name in group.model_fields})

    @property
    def default_model(self) -> str:
        return PAPER_MODEL if self.preset == "paper" else DEFAULT_MODEL


def resolve(overrides: Mapping[str, Any]) -> ProjectSettings:
    """The defaults, under the preset, under what the user set."""
    preset = dict(PRESETS.get(str(overrides.get("preset")), {}))
    if overrides.get("round_words"):
        preset.pop("round_sentences", None)
    try:
        return ProjectSettings.model_validate(preset | dict(overrides))
    except ValidationError as error:
        raise RiffleError(_explained(error.errors()[0])) from None


def merge(overrides: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """The overrides to store after `changes`, checked and typed. An empty value returns a setting to its default."""
    merged, wrong = dict(overrides), {}
    for key, given in changes.items():
        name = _known_name(key)
        try:
            value = _parsed(name, given) if isinstance(given, str) else given
        except RiffleError as error:
            wrong[name] = str(error)
            continue
        if value == "" or (value is None and not _may_be_unset(name)):
            merged.pop(name, None)
        else:
            merged[name] = value
    wrong |= {name: found for name in merged if name not in wrong and (found := _problem_alone(name, merged[name]))}
    try:
        settings = resolve({name: value for name, value in merged.items() if name not in wrong})
    except RiffleError as error:  # Some settings do not fit together, unless one of them is just missing as wrong.
        named = [word for word in re.findall(r"\w+", str(error)) if word in ProjectSettings.model_fields]
        raise WrongSettings(wrong if wrong.keys() & named else wrong | {(*named, "")[0]: str(error)}) from None
    if wrong:
        raise WrongSettings(wrong)
    return settings.model_dump(mode="json", include=set(merged))


def parse_assignments(assignments: Iterable[str]) -> dict[str, str]:
    changes = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise RiffleError(f"{assignment!r} is not a setting. Write KEY=VALUE, such as round_sentences=50.")
        changes[key] = value
    return changes


def _problem_alone(name: str, value: Any) -> str | None:
    """What is wrong with a value, whatever the other settings are."""
    try:
        ProjectSettings.model_validate({name: value})
    except ValidationError as error:
        return next((_explained(problem) for problem in error.errors() if problem["loc"]), None)
    except USER_ERRORS as error:
        return str(error)
    return None


def _explained(problem: ErrorDetails) -> str:
    cause = _PLAINER.get(problem["type"]) or problem["msg"].removeprefix("Value error, ").rstrip(".")
    subject = f"The setting {problem['loc'][0]} cannot be {problem['input']!r:.80}: " if problem["loc"] else ""
    return f"{subject}{cause}."


def _known_name(key: str) -> str:
    name = key.strip().lower().replace("-", "_")
    if name not in ProjectSettings.model_fields:
        close = get_close_matches(name, ProjectSettings.model_fields, n=3)
        guess = f" Did you mean {' or '.join(close)}?" if close else ""
        raise RiffleError(f"There is no setting called {key!r:.80}.{guess} `riffle settings` lists them all.")
    return name


def _may_be_unset(name: str) -> bool:
    return type(None) in get_args(ProjectSettings.model_fields[name].annotation)


def _large_number_kind(name: str) -> type | None:
    """int or float, for a setting that can run into the thousands."""
    field = ProjectSettings.model_fields[name]
    kinds = {field.annotation, *get_args(field.annotation)}
    if float in kinds:
        return float if any(getattr(limit, "le", 0) > 1000 for limit in field.metadata) else None
    return int if int in kinds else None


def _parsed(name: str, typed: str) -> Any:
    typed = typed.strip()
    if typed.lower() in ("null", "none") and _may_be_unset(name):
        return None
    if kind := _large_number_kind(name):
        check_unambiguous(name, typed, whole=kind is int)
    if not typed.startswith("{") or get_origin(ProjectSettings.model_fields[name].annotation) is not dict:
        return typed
    try:
        return json.loads(typed)
    except (ValueError, RecursionError) as error:
        raise RiffleError(f'The setting {name} is not JSON ({error}). Write it like {{"old": "new"}}.') from None
