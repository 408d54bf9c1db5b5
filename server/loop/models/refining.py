"""Has `refine_model` correct the champion's drafts, for as long as that wins on held-out text."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ....training.codes.output import Output
from ....training.decoding.settings import DecodeSettings
from ....training.models.spec import ModelSpec
from ...jobs.prompted import Refine
from ...store import checkpoints, events, refinings
from ...store.checkpoints import Checkpoint
from ...store.database import Database
from ...store.projects import Project
from ...store.refinings import Trial
from ...translation.examples import EXAMPLES, covering
from ...translation.pipeline import checked
from ...translation.terms import glossary_of
from ..context import Loop
from ..prompting import account_of, hints_for
from .neighbours import model_key


def trial_of(db: Database, project: Project, checkpoint: Checkpoint) -> Trial | None:
    """None if there is no `refine_model`, or it has not been scored with this checkpoint or a last run's parent."""
    if not project.settings.refine_model:
        return None
    return refinings.find(db, project.id, _key(project, checkpoints.measurable(db, project, checkpoint)))


def if_on(
    loop: Loop, project: Project, checkpoint: Checkpoint, drafts: dict[str, Output], *, keep_loaded: bool
) -> dict[str, Output]:
    """The drafts by source, refined if that has won."""
    trial = trial_of(loop.db, project, checkpoint)
    return _refined(loop, project, drafts, keep_loaded=keep_loaded)[0] if trial and trial.has_won else drafts


def try_on(
    loop: Loop, project: Project, checkpoint: Checkpoint, drafts: dict[str, Output], references: Mapping[str, str]
) -> dict[str, Output]:
    """Score held-out drafts with and without refining, and return the better set. A trial that fails turns it off."""
    refined, failure = _refined(loop, project, drafts, without_own=True)
    targets = [project.spelling.apply(references[source]) for source in drafts]
    trial = None if failure else Trial(len(drafts), _chrf(drafts, targets), _chrf(refined, targets))
    with loop.db.write(dispensable=True):
        refinings.save(loop.db, project.id, _key(project, checkpoint), trial)
        if trial:
            events.record(loop.db, project.id, "notice", verdict(project, checkpoint, trial))
    return refined if trial and trial.has_won else drafts


def verdict(project: Project, checkpoint: Checkpoint, trial: Trial) -> str:
    scores = f"{trial.plain_chrf:.1f} chrF++ alone, and {trial.refined_chrf:.1f} refined"
    return (
        f"On {trial.pairs} held-out pairs, checkpoint {checkpoint.id} scores {scores} by "
        f"{project.settings.refine_model}. So refining is {'on' if trial.has_won else 'off'}."
    )


def _refined(
    loop: Loop, project: Project, drafts: dict[str, Output], *, without_own: bool = False, keep_loaded: bool = False
) -> tuple[dict[str, Output], str | None]:
    """A correction is taken only if the checks find nothing new in it. It keeps the draft's certainty."""
    db, settings, languages = loop.db, project.settings, (project.source_lang, project.target_lang)
    sources, count = list(drafts), EXAMPLES if settings.prompt_examples is None else settings.prompt_examples
    # The memory offers more than a prompt holds, and the prompt chooses among them as a hosted model's does.
    examples = covering(db, project, sources, 2 * count, without_own=without_own)
    known = hints_for(db, project, sources)
    job = Refine(
        refiner=ModelSpec(str(settings.refine_model), *languages),
        drafts={source: draft.text for source, draft in drafts.items()},
        hints={source: replace(known[source], examples=own) for source, own in zip(sources, examples, strict=True)},
        decoding=settings.only(DecodeSettings),
        examples=count,
        account=account_of(loop.workspace, project),
        keep_loaded=keep_loaded,
    )
    result, glossary = loop.run(project, job), glossary_of(db, project)

    def problems(source: str, output: Output) -> set[str]:
        return set(checked(source, output, 0, languages, glossary).problems)

    def is_better(source: str, output: Output) -> bool:
        if output.text == drafts[source].text or not output.text.strip() or output.problem or output.placed:
            return False
        return not drafts[source].text.strip() or problems(source, output) <= problems(source, drafts[source])

    better = {
        source: replace(output, certainty=drafts[source].certainty)
        for source, output in result.outputs.items()
        if is_better(source, output)
    }
    return drafts | better, result.failure


def _chrf(outputs: dict[str, Output], references: Sequence[str]) -> float:
    from ....training.metrics import Statistics  # sacreBLEU is slow to import.

    return Statistics([output.text for output in outputs.values()], references).score()


def _key(project: Project, checkpoint: Checkpoint) -> str:
    return f"{model_key(project, checkpoint)}|{project.settings.refine_model}|{project.settings.prompt_examples}"
