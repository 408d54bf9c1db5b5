"""Creating a project, changing its settings, and starting and stopping it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from ...integration.formats.languages import standard_tag
from ...selection import needs_references
from ...training.models.inspection import ModelInfo, check_can_refine, inspect_model
from ...training.models.spec import ModelSpec
from ..errors import Conflict, RiffleError
from ..languages import checked_direction, checked_tag
from ..loop import readiness
from ..loop.models import holding_out, hosting, last_run, plans
from ..loop.round_cost import cost_notices
from ..loop.work import budget, paying, reviews
from ..settings import ProjectSettings, merge, resolve
from ..store import checkpoints, events, projects, recalls, scores, segments, settling, tasks, translations, versions
from ..store.database import Database
from ..store.projects import Project
from ..wording import counted

MOST_SIBLINGS = 100

_MODELS = ("reverse_model", "refine_model")
"""The settings that name a model."""
_NAME = re.compile(r"\w[\w.-]{0,63}")


@dataclass(frozen=True)
class CheckedProject:
    """A project that is checked, and not yet stored."""

    name: str
    spec: ModelSpec
    info: ModelInfo
    overrides: dict[str, Any]
    group: str | None = None


@dataclass(frozen=True)
class TrainingRequest:
    will_train: bool
    message: str


def create(
    db: Database,
    name: str,
    source_lang: str,
    target_lang: str,
    model: str | None = None,
    settings: Mapping[str, Any] | None = None,
) -> tuple[Project, list[str]]:
    """The new project, and notices about its model. With several target languages, it is the first of the siblings."""
    checked = check_group(name, source_lang, target_lang, model, settings or {})
    return store_group(db, checked)[0], notices_of(db, checked)


def check_group(
    name: str, source_lang: str, target_langs: str, model: str | None, settings: Mapping[str, Any]
) -> list[CheckedProject]:
    """One project, or for languages with commas between them, siblings called NAME-LANG."""
    tags = [tag.strip() for tag in target_langs.split(",") if tag.strip()]
    if len(tags) < 2:
        return [check_new(name, source_lang, tags[0] if tags else target_langs, model, settings)]
    if len(tags) > MOST_SIBLINGS or len({standard_tag(tag) for tag in tags}) < len(tags):
        raise RiffleError(f"Name each target language once, and at most {MOST_SIBLINGS} of them.")
    _check_name(name)
    return [
        replace(check_new(f"{name}-{checked_tag(tag)}", source_lang, tag, model, settings), group=name) for tag in tags
    ]


def store_group(db: Database, checked: Sequence[CheckedProject]) -> list[Project]:
    with db.write():
        return [store_new(db, each) for each in checked]


def notices_of(db: Database, checked: Sequence[CheckedProject]) -> list[str]:
    """What to know about the model, and what a round with it will cost."""
    cost = cost_notices(db, checked[0].spec, resolve(checked[0].overrides))
    return [*dict.fromkeys(notice for each in checked for notice in each.info.notices), *cost]


def _check_name(name: str) -> None:
    if not _NAME.fullmatch(name):
        raise RiffleError(f"{name!r:.80} cannot name a project. Use up to 64 letters, digits, dots, - and _.")


def check_new(
    name: str, source_lang: str, target_lang: str, model: str | None, settings: Mapping[str, Any]
) -> CheckedProject:
    _check_name(name)
    source_lang, target_lang = checked_direction(source_lang, target_lang)
    overrides = _with_models_checked(merge({}, settings), {}, source_lang, target_lang)
    resolved = resolve(overrides)
    spec = ModelSpec(located(model or resolved.default_model), source_lang, target_lang, resolved.related_lang)
    return CheckedProject(name, spec, checked_base(spec, resolved), overrides)


def checked_base(spec: ModelSpec, settings: ProjectSettings) -> ModelInfo:
    """Raises if it cannot be the base model of a project with these settings."""
    hosting.check_settings(spec.location, settings)
    info = inspect_model(spec)
    if hosted := hosting.hosted_among(spec.location, settings.refine_model):
        info.notices.append(hosting.where_text_goes(hosted))
    return info


def located(model: str) -> str:
    return str(Path(model).resolve()) if Path(model).is_dir() else model


def _with_models_checked(
    overrides: dict[str, Any], before: Mapping[str, Any], source_lang: str, target_lang: str
) -> dict[str, Any]:
    named = {
        name: located(str(overrides[name])) for name in _MODELS if overrides.get(name) not in (None, before.get(name))
    }
    if "reverse_model" in named:
        inspect_model(ModelSpec(named["reverse_model"], target_lang, source_lang))
    if "refine_model" in named:
        check_can_refine(named["refine_model"])
    return overrides | named


def store_new(db: Database, checked: CheckedProject) -> Project:
    with db.write():
        project = projects.add(db, checked.name, checked.spec, checked.info.licence, checked.overrides, checked.group)
        for notice in checked.info.notices:
            events.record(db, project.id, "notice", notice)
    return project


def checked_changes(project: Project, changes: Mapping[str, Any]) -> Mapping[str, Any]:
    """Call it before a transaction that changes settings, as the first look at a new model can take seconds."""
    languages = project.source_lang, project.target_lang
    checked = _with_models_checked(merge(project.overrides, changes), project.overrides, *languages)
    new = [name for name in _MODELS if checked.get(name) not in (None, project.overrides.get(name))]
    return {**changes, **{name: checked[name] for name in new}}


def change_settings(db: Database, project: Project, changes: Mapping[str, Any]) -> Project:
    """All of the changes, or none. An empty value returns a setting to its default."""
    changes = checked_changes(project, changes)
    with db.write():
        before = projects.by_id(db, project.id)
        projects.update(db, project.id, overrides=merge(before.overrides, changes))
        project = projects.by_id(db, project.id)
        if project.settings.reverse_model != before.settings.reverse_model and checkpoints.every(
            db, project.id, reverse=True
        ):
            raise Conflict("reverse_model can be set only before back-translation first runs.")
        if project.champion_id and project.settings.related_lang != before.settings.related_lang:
            raise Conflict("related_lang can be set only before the model is first used. Create a new project.")
        for model in filter(None, (project.model, project.next_model)):
            hosting.check_settings(model, project.settings)
        if project.settings.refine_model != before.settings.refine_model and (
            hosted := hosting.hosted_among(project.settings.refine_model)
        ):
            events.record(db, project.id, "notice", hosting.where_text_goes(hosted))
        if project.state == "running":
            _check_strategy(project)
        if project.settings.buy_matches != before.settings.buy_matches:
            settling.settle_matches(db, project.id)
            recalls.recall_needless(db, project.id)
        paying.reprice(db, project)
        _check_budget(db, project)
        reviews.request_unreviewed(db, project)
    return project


def start(db: Database, project: Project) -> Project:
    """Start a new project, or resume one that is paused, finished or failed. The server does the rest."""
    project.check_not_archived()
    _check_strategy(project)
    if not segments.size(db, project.id, "pool").segments:
        raise Conflict(f"{project.name} has no text to translate. Add some: riffle add {project.name} FILE")
    if not segments.size(db, project.id, "dev").segments and project.settings.dev_sentences == 0:
        raise Conflict(
            f"{project.name} has no dev set, and dev_sentences is 0. Unset it to have translations held out, "
            f"or add one: riffle add {project.name} FILE --as dev"
        )
    projects.update(db, project.id, state="running", reason="", failures=0, retry_at=None)
    return projects.by_id(db, project.id)


def pause(db: Database, project: Project) -> Project:
    """A training under way is finished, and answers are still stored. Nothing new is selected or published."""
    with db.write():
        if (state := projects.by_id(db, project.id).state) not in ("running", "paused"):
            raise Conflict(f"{project.name} is not running (it is {state}), so there is nothing to pause.")
        projects.update(db, project.id, state="paused", reason="")
    return projects.by_id(db, project.id)


def request_training(db: Database, project: Project) -> TrainingRequest:
    """Train on what is in, without waiting for the rest of the batch or for the window."""
    project = projects.by_id(db, project.id)
    project.check_not_archived()
    if not holding_out.can_measure(db, project):
        raise Conflict(f"{project.name} has no dev set to choose a model on. {readiness.dev_set_wait(db, project)}")
    if project.champion_id is None and not (
        translations.trainable(db, project) or translations.background(db, project)
    ):
        raise Conflict(f"{project.name} has no translations to train on yet. Wait for some, or add pairs as labeled.")
    holding_out.release_if_unused(db, project)
    will_train = project.champion_id is None or any(
        plans.next_plan(db, project, kind) for kind in ("background", "extra")
    )
    will_train = will_train or (last_run.is_due(db, project) and last_run.next_plan(db, project) is not None)
    will_score = not will_train and not _is_scored(db, project)
    if will_train or will_score or project.requested:
        with db.write():
            state = projects.by_id(db, project.id).state
            projects.update(db, project.id, state="paused" if state == "failed" else state, failures=0, retry_at=None)
            projects.request(db, project.id, "train")
    if will_train:
        return TrainingRequest(True, "Training starts on what is in.")
    message = "There is nothing new to learn: all that is in has been learned, or tried with these settings."
    if suspects := versions.count_suspects(db, project.id):
        message += f" Riffle holds out {counted(suspects, 'suspect translation')} for your verdict."
    return TrainingRequest(False, message + (" The champion is only scored." if will_score else ""))


def _is_scored(db: Database, project: Project) -> bool:
    """Whether the champion has its scores on the dev and test sets as they are now."""
    champion = checkpoints.by_id(db, project.id, project.champion_id)
    scored = {"dev": checkpoints.measurable(db, project, champion), "test": champion}
    sets = ((each.folder, translations.references(db, project, role)) for role, each in scored.items())
    return all(scores.find(db, folder, pairs, project.settings) for folder, pairs in sets if pairs)


def roll_back(db: Database, project: Project, checkpoint_id: int | None = None) -> Project:
    """Make an earlier checkpoint the champion: by default, the last one before the present champion.

    The lead's choice is final, so it also ends the wait for a rebuild.
    """
    with db.write():
        project = projects.by_id(db, project.id)
        if checkpoint_id is None:
            checkpoint_id = _previous_champion(db, project)
        checkpoint = checkpoints.by_id(db, project.id, checkpoint_id)
        if checkpoint.pruned:
            raise Conflict(f"Checkpoint {checkpoint.id} is no longer on disk. Raise keep_checkpoints to keep more.")
        if checkpoints.is_tainted(db, checkpoint.id):
            raise Conflict(f"Checkpoint {checkpoint.id} learned retracted work. Undo the retraction first.")
        hosting.check_settings(checkpoint.model, project.settings)
        checkpoints.make_champion(db, checkpoint)
        projects.close_requests(db, projects.request_ids(db, project.id, "rebuild"))
        events.record(db, project.id, "new_champion", f"Checkpoint {checkpoint.id} is the champion, by a rollback.")
        if checkpoint.model != project.model:
            events.record(db, project.id, "notice", f"The base model is now {checkpoint.model}.")
    return projects.by_id(db, project.id)


def _previous_champion(db: Database, project: Project) -> int:
    for checkpoint in checkpoints.usable(db, checkpoints.to_go_back_to(db, project)):
        if checkpoint.id < (project.champion_id or 0) and not checkpoint.is_challenger:
            return checkpoint.id
    raise Conflict(f"{project.name} has no earlier champion to go back to.")


def _check_strategy(project: Project) -> None:
    if needs_references(strategy := project.settings.strategy):
        raise Conflict(f"{strategy} reads reference translations, so it is for simulations. Set another strategy.")


def _check_budget(db: Database, project: Project) -> None:
    """A lower budget takes back the reserve, but cannot unsay what is paid or promised."""
    if not budget.ledger(db, project).is_overspent:
        return
    recalls.recall(
        db, [task for task in tasks.in_reserve(db, project.id) if task.channel is None], "the budget was lowered"
    )
    if (ledger := budget.ledger(db, project)).is_overspent:
        money = (ledger.paid_money + ledger.open_money) / budget.MILLION
        promised = f"{ledger.paid_words + ledger.open_words:,} words" + (f", costing {money:,.10g}," if money else "")
        raise Conflict(f"{promised} are already paid for or out with translators. Set a budget that covers them.")
