"""The ranking of the models that were auditioned on the same translations."""

from pydantic import BaseModel, Field

from ...training.models.inspection import UNKNOWN_LICENCE, is_non_commercial
from ...training.results import Evaluation
from ..loop.models.holding_out import is_too_small
from ..store import auditions
from ..store.auditions import Trial
from ..store.database import Database
from ..store.projects import Project
from ..wording import counted


class Difference(BaseModel):
    chrf: float
    low: float = Field(description="With `high`, a 95% paired-bootstrap interval.")
    high: float


class Auditioned(BaseModel):
    model: str
    is_base: bool = Field(description="Whether it is the project's base model.")
    licence: str
    non_commercial: bool
    weights: int | None
    before_chrf: float | None
    after_chrf: float | None = Field(description="After one quick fine-tune. None if that collapsed.")
    gain: Difference | None = Field(description="What the fine-tune added.")
    against_best: Difference | None = Field(description="Its better score minus the leader's. None for the leader.")
    words_per_second: float | None = Field(description="Source words translated on this machine.")
    training_seconds: float | None
    notices: list[str]
    problem: str | None = Field(description="Why it could not be tried.")


class Audition(BaseModel):
    models: list[Auditioned] = Field(description="Best first, by the better of their two scores.")
    learned_pairs: int
    scored_pairs: int
    recommended: str | None = Field(description="Never a non-commercial model that the project does not use already.")
    verdict: str


def latest(db: Database, project: Project) -> Audition | None:
    trials = auditions.on_inputs(db, project.id, auditions.latest_inputs(db, project.id))
    return ranked(project, trials) if trials else None


def ranked(project: Project, trials: list[Trial]) -> Audition:
    trials = sorted(trials, key=lambda trial: -trial.best.chrf if trial.best else 1)
    models = [
        Auditioned(
            **trial.model_dump(include=set(Auditioned.model_fields)),
            is_base=trial.model == project.model,
            non_commercial=is_non_commercial(trial.licence),
            before_chrf=trial.before and trial.before.chrf,
            after_chrf=trial.after and trial.after.chrf,
            gain=_difference(trial.after, trial.before, trial.references),
            against_best=_difference(trial.best, trials[0].best, trial.references) if place else None,
        )
        for place, trial in enumerate(trials)
    ]
    recommended, verdict = _verdict(project, [trial for trial in trials if trial.best])
    return Audition(
        models=models,
        learned_pairs=trials[0].learned_pairs,
        scored_pairs=len(trials[0].references),
        recommended=recommended,
        verdict=" ".join(verdict),
    )


def _difference(first: Evaluation | None, second: Evaluation | None, references: list[str]) -> Difference | None:
    from ...training.metrics import paired_gain  # sacreBLEU is slow to import.

    if first is None or second is None:
        return None
    chrf, low, high = paired_gain(first.outputs, second.outputs, references)
    return Difference(chrf=chrf, low=low, high=high)


def _verdict(project: Project, trials: list[Trial]) -> tuple[str | None, list[str]]:
    if not trials:
        return None, ["No model could be tried."]
    leader, said = trials[0], list[str]()
    if is_too_small(count := len(leader.references)):
        said.append(f"The scores are on {counted(count, 'sentence')}, which is too few to tell close models apart.")
    allowed = [trial for trial in trials if trial.model == project.model or not is_non_commercial(trial.licence)]
    if leader not in allowed:
        said.append(f"{leader.model} leads, but its licence ({leader.licence}) forbids commercial use.")
    if not allowed:
        return None, said
    choice, base = allowed[0], next((trial for trial in allowed if trial.model == project.model), None)
    if choice is base:
        return choice.model, [*said, f"Keep the base model, {choice.model}."]
    lead = _difference(choice.best, base and base.best, choice.references)
    if lead and lead.low <= 0:
        tie = f"{choice.model} is {lead.chrf:.1f} ahead of the base model, which luck can explain."
        return project.model, [*said, tie, f"Keep {project.model}."]
    if lead:
        said.append(f"{choice.model} is {lead.chrf:.1f} ahead of the base model ({lead.low:.1f} to {lead.high:.1f}).")
    else:
        said.append(f"The best choice is {choice.model}, though it was not compared with the base model.")
    return choice.model, said + ["Its licence is not known, so read that first."] * (choice.licence == UNKNOWN_LICENCE)
