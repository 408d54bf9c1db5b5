"""Another base model learns what the champion has learned, and takes its place only with a better dev score."""

from dataclasses import replace

from ...errors import USER_ERRORS, JobFailed
from ...store import checkpoints, events, held_out, projects, rounds, scores, trainings, translations
from ...store.checkpoints import Checkpoint
from ...store.database import Database
from ...store.projects import Project
from ...store.translations import Label
from ...wording import counted
from ..context import Loop
from . import champions, holding_out, housekeeping, last_run, learning, plans
from .scoring import put_on_curve, score, score_champion, score_on

KIND = "challenge"


def has_nothing_to_beat(db: Database, project: Project) -> bool:
    """No model was prepared yet, or the champion is untrained and there is no text to compare the two on."""
    lineage = checkpoints.lineage(db, project.champion_id)
    return not lineage or (len(lineage) == 1 and not holding_out.can_measure(db, project))


def change(loop: Loop, project: Project) -> None:
    """A step of the loop. A model that cannot be used ends the change, so that the rounds go on."""
    db, before = loop.db, project.champion_id
    try:
        if holding_out.can_measure(db, project):
            learning.learn(loop, project, "extra")  # The champion must not lose for lack of the newest translations.
    except USER_ERRORS as error:  # This may be the very reason for the change.
        events.record(db, project.id, "notice", f"The champion is compared as it is, as its training failed. {error}")
    project = loop.fresh(project)
    if project.requested != "base" or project.next_model is None:
        return
    try:
        _challenge(loop, replace(project, model=project.next_model, model_licence=project.next_licence))
    except USER_ERRORS as error:
        _end(db, project, "notice", f"The base model stays {project.model}, as {project.next_model} failed. {error}")
    if (project := loop.fresh(project)).champion_id != before:
        score_champion(loop, project)
        if (last := rounds.last_finished(db, project.id)) and last.on_held_out and held_out.is_used(db, project):
            put_on_curve(loop, project, last)  # or the gain would be credited to the base of the curve


def _challenge(loop: Loop, wanted: Project) -> None:
    """`wanted` is the project as it would be with the new model."""
    db, champion = loop.db, loop.champion(wanted)
    is_uncontested = has_nothing_to_beat(db, wanted)
    if not is_uncontested and not holding_out.can_measure(db, wanted):
        raise JobFailed("There is no dev set left to compare it on.")
    housekeeping.prune(loop.workspace, wanted)
    folder = champions.prepare(loop, wanted, wanted.base_spec)
    challenger = checkpoints.by_id(db, wanted.id, checkpoints.add(db, wanted, "base", folder, None, is_challenger=True))
    if is_uncontested:
        message = f"The base model is now {wanted.model}. Nothing had been trained, so there was nothing to beat."
        return _end(db, wanted, "new_champion", message, challenger)
    rival = checkpoints.measurable(db, wanted, champion)
    score(loop, wanted, challenger, "dev")
    challenger = _learn(loop, wanted, challenger, "background", translations.background(db, wanted), rival)
    challenger = _learn(loop, wanted, challenger, KIND, _shared_labels(db, wanted, champion, rival), rival)
    _decide(loop, wanted, challenger, champion, rival)


def _shared_labels(db: Database, project: Project, champion: Checkpoint, rival: Checkpoint) -> list[Label]:
    """Without those that only a last run has learned, as the champion is compared by its parent."""
    labels = translations.trainable(db, project)
    late = plans.learned_of(db, project, champion, labels) - plans.learned_of(db, project, rival, labels)
    return [label for label in labels if label not in late]


def _learn(
    loop: Loop, wanted: Project, start: Checkpoint, kind: trainings.Kind, labels: list[Label], rival: Checkpoint
) -> Checkpoint:
    """What it became, or `start` if the training did not beat that."""
    from ....training.metrics import gain_interval  # sacreBLEU is slow to import.

    db, versions = loop.db, [label.translation_id for label in labels]
    if not labels or loop.fresh(wanted).next_model != wanted.model:
        return start
    with db.write():
        plans.claim(db, plan := plans.plan_for(db, wanted, checkpoints.lineage(db, start.id), labels, []))
    request = learning.request_for(loop, wanted, plan, kind).model_copy(update={"remembered": None})
    result, made = learning.run(loop, wanted, start, request), None
    if result.promoted:
        made = checkpoints.add(db, wanted, kind, request.out.name, start, versions, is_challenger=True)
        for pairs, found in (plan.dev, result.dev), (plan.test, result.test):
            if found:
                scores.save(db, request.out.name, pairs, wanted.settings, found)
    if kind == KIND:  # Its record shows it beside the champion, and not beside its own start.
        theirs = scores.evaluation(db, score_on(loop, wanted, rival, plan.dev).id)
        gain = gain_interval(result.dev.outputs, theirs.outputs, [wanted.spelling.apply(each) for _, each in plan.dev])
        is_ahead = result.promoted and result.dev.score > theirs.score
        result = result.model_copy(update={"champion_dev": theirs, "gain_interval": gain, "promoted": is_ahead})
    trainings.add(
        *(db, wanted.id, kind, result),
        seed=request.seed,
        round_id=None,
        checkpoint_id=made,
        pairs=len(labels),
        synthetic_pairs=0,
        inputs=plans.background_inputs(labels) if kind == "background" else None,
        model=wanted.model,
    )
    return checkpoints.by_id(db, wanted.id, made) if made else start


def _decide(loop: Loop, wanted: Project, challenger: Checkpoint, champion: Checkpoint, rival: Checkpoint) -> None:
    from ....training.metrics import paired_gain

    db, dev = loop.db, translations.references(loop.db, wanted, "dev")
    if not dev:
        return
    ours, theirs = (scores.evaluation(db, score_on(loop, wanted, each, dev).id) for each in (challenger, rival))
    score(loop, wanted, challenger, "dev")
    gain, low, high = paired_gain(ours.outputs, theirs.outputs, [wanted.spelling.apply(target) for _, target in dev])
    compared = (
        f"dev chrF++ {ours.chrf:.1f} against {theirs.chrf:.1f} on {counted(len(dev), 'sentence')} "
        f"({gain:+.1f}; 95% interval {low:+.1f} to {high:+.1f})"
    )
    with db.write():
        if loop.fresh(wanted).champion_id != champion.id or checkpoints.is_tainted(db, challenger.id):
            return  # A rollback or a retraction came meanwhile, so the step is taken again.
        if ours.score > theirs.score:
            message = f"The base model is now {wanted.model}. Checkpoint {challenger.id} won with {compared}."
            return _end(db, wanted, "new_champion", message, challenger)
        message = (
            f"The base model stays {champion.model}, as {wanted.model} did not beat the champion: {compared}. "
            f"It is checkpoint {challenger.id}, to which a rollback can go while it is on disk."
        )
        _end(db, wanted, "notice", message)


def _end(db: Database, project: Project, kind: events.Kind, message: str, winner: Checkpoint | None = None) -> None:
    """Nothing comes of a change that the lead has taken back or replaced meanwhile."""
    with db.write():
        if projects.by_id(db, project.id).next_model != project.next_model:
            return
        projects.close_requests(db, projects.request_ids(db, project.id, "base"))
        events.record(db, project.id, kind, message)
        if winner is None:
            return
        was_last = checkpoints.by_id(db, project.id, project.champion_id).kind == "last"
        checkpoints.make_champion(db, winner)
        if was_last or (held_out.ids(db, project.id) and last_run.is_due(db, project)):
            projects.request(db, project.id, "train")  # It has yet to learn what the last run does.
