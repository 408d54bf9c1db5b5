"""Trying several base models on a project's own translations."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from filelock import Timeout

from ...training.errors import ModelError
from ...training.models.inspection import ModelInfo, family_of
from ...training.models.proposals import covering
from ...training.models.spec import ModelSpec, hosted_name
from ...training.models.weight_files import ModelSize, size_of
from ..errors import USER_ERRORS, Conflict, RiffleError
from ..loop import machine
from ..loop.context import Loop
from ..loop.models import auditioning, housekeeping
from ..store import auditions
from ..store.auditions import Trial
from ..store.projects import Project
from ..wording import size_in_bytes
from .projects import checked_base, located

MOST_MODELS = 12
LARGE_DOWNLOAD_BYTES = 500 * 10**6


@dataclass(frozen=True)
class Candidate:
    spec: ModelSpec
    info: ModelInfo
    size: ModelSize | None
    """None for a hosted model."""
    problem: str | None = None
    """Why a model that the lead did not name is passed over."""

    @property
    def download_bytes(self) -> int:
        return self.size.download_bytes if self.size and not self.problem else 0


def candidates(project: Project, names: Sequence[str], *, may_download: bool, consent: str) -> list[Candidate]:
    """Those named, or else those that cover the languages, and the base model. Only small files are fetched.

    `consent` says how to allow a large download in the place where the lead is.
    """
    project.check_not_archived()
    if len(names) > MOST_MODELS:
        raise RiffleError(f"An audition takes at most {MOST_MODELS} models.")
    found = [_candidate(project, name) for name in dict.fromkeys(map(located, names))]
    if not names:
        proposed = covering(project.source_lang, project.target_lang)
        found = [_if_it_fits(project, _candidate(project, name)) for name in proposed]
        if not found:
            raise Conflict(
                f"Riffle knows of no model for {project.source_lang} to {project.target_lang} that is within reach. "
                "Name the models to try, such as some for a related language."
            )
    if not may_download and sum(each.download_bytes for each in found) >= LARGE_DOWNLOAD_BYTES:
        listed = ", ".join(
            f"{each.spec.location} ({size_in_bytes(each.download_bytes)}, licence {each.info.licence})"
            for each in found
            if each.download_bytes
        )
        raise Conflict(f"This would download {listed}. To go ahead, {consent}. Or name the models to try.")
    if all(each.spec.location != project.model for each in found):
        with suppress(ModelError):  # A base model that is out of reach is a reason to look for another.
            base = _if_it_fits(project, _candidate(project, project.model))
            if may_download or base.download_bytes < LARGE_DOWNLOAD_BYTES:
                found.insert(0, base)
    return found


def audition(loop: Loop, project: Project, listed: Sequence[Candidate]) -> list[Trial]:
    """Each model's result is stored as it comes, and stands until the translations or the settings change."""
    try:
        lock = loop.workspace.lock(f"audition-{project.id}").acquire(blocking=False)
    except Timeout:
        raise Conflict(f"An audition of {project.name} is running already. Wait for it to end.") from None
    with lock:
        loop.db.check_writable()
        pairs = auditioning.sample(loop.db, project)
        inputs = pairs.inputs(project)
        known = {trial.model: trial for trial in auditions.on_inputs(loop.db, project.id, inputs) if not trial.problem}
        for candidate in listed:
            name = candidate.spec.location
            known[name] = known.get(name) or _trial(loop, project, candidate, pairs)
            auditions.save(loop.db, project.id, inputs, known[name])
        return [known[candidate.spec.location] for candidate in listed]


def _candidate(project: Project, location: str) -> Candidate:
    spec = replace(project.base_spec, location=location)
    return Candidate(spec, checked_base(spec, project.settings), None if hosted_name(location) else size_of(location))


def _if_it_fits(project: Project, candidate: Candidate) -> Candidate:
    """A model that the machine cannot hold would take the server down with it."""
    if candidate.size is None:
        return candidate
    is_causal = family_of(candidate.spec.location).is_causal
    needed, there = machine.training_bytes(candidate.size, is_causal, project.settings), machine.memory_bytes()
    problem = f"It needs about {size_in_bytes(needed)} of memory, of {size_in_bytes(there)}. Name it to try anyway."
    return replace(candidate, problem=problem) if needed > there else candidate


def _trial(loop: Loop, project: Project, candidate: Candidate, pairs: auditioning.Sample) -> Trial:
    name, size = candidate.spec.location, candidate.size
    trial = Trial(
        model=name,
        licence=candidate.info.licence,
        weights=size and size.weights,
        notices=candidate.info.notices,
        problem=candidate.problem,
        learned_pairs=len(pairs.learned),
        references=[project.spelling.apply(target) for _, target in pairs.scored],
    )
    if trial.problem:
        return trial
    named = replace(
        loop, shows_jobs=False, progress=lambda stage, done, total: loop.progress(f"{name}: {stage}", done, total)
    )
    try:
        housekeeping.check_room(loop.workspace, size.checkpoint_bytes if size else 0)
        return auditioning.measured(named, project, candidate.spec, pairs, trial)
    except USER_ERRORS as error:  # One model's failure must not cost the others their turn.
        return trial.model_copy(update={"problem": str(error)})
