"""One training: a plan goes in, and a better model may come out."""

from ....training.decoding.settings import DecodeSettings
from ....training.results import TrainRequest, TrainResult
from ....training.settings import TrainSettings
from ...jobs.training import Train
from ...store import checkpoints, checksums, events, held_out, projects, retractions, scores, trainings
from ...store.checkpoints import Checkpoint
from ...store.database import Database
from ...store.projects import Project
from ...translation.checks.vocabulary import overused
from ...wording import counted
from ..context import Loop
from . import holding_out, housekeeping
from .champions import report_characters
from .plans import TrainingPlan, claim, next_plan
from .scoring import score_on


def learn(loop: Loop, project: Project, kind: trainings.Kind, round_id: int | None = None) -> None:
    """Train on any new background data, and then on the labels that the champion has not learned."""
    kinds: list[trainings.Kind] = ["background", kind]
    for run_kind in kinds:
        while True:
            with loop.db.write():
                project = loop.fresh(project)
                holding_out.update(loop.db, project)
                if held_out.is_used(loop.db, project) and not holding_out.can_measure(loop.db, project):
                    return
                if plan := next_plan(loop.db, project, run_kind):
                    claim(loop.db, plan)
            if plan is None or train(loop, project, run_kind, round_id, plan):
                break


def train(loop: Loop, project: Project, kind: trainings.Kind, round_id: int | None, plan: TrainingPlan) -> bool:
    """False if the result had to be thrown away, because the champion or its data was taken back meanwhile."""
    request = request_for(loop, project, plan, kind)
    result = run(loop, project, plan.start, request)
    with loop.db.write():
        kept = _store(loop, project, kind, round_id, plan, request, result)
    housekeeping.prune(loop.workspace, loop.fresh(project))
    return kept


def run(loop: Loop, project: Project, parent: Checkpoint, request: TrainRequest) -> TrainResult:
    housekeeping.prune(loop.workspace, project)  # a crash may have left a model, or keep_checkpoints been lowered
    housekeeping.check_room(loop.workspace, housekeeping.bytes_of(loop.workspace, parent))
    result = loop.run(project, Train(request))
    if result.promoted:
        checksums.write(request.out)
    return result


def request_for(loop: Loop, project: Project, plan: TrainingPlan, kind: trainings.Kind) -> TrainRequest:
    settings, training, is_background = project.settings, project.settings.only(TrainSettings), kind == "background"
    is_too_small = held_out.is_used(loop.db, project) and holding_out.is_too_small(len(plan.dev))
    if kind == "last":
        training = _for_last_run(loop.db, project, plan, training)
    if is_background:
        training = training.model_copy(update={"start_from": "champion"})
    if plan.synthetic:
        training = for_synthetic(loop.db, project, training)
    return TrainRequest(
        base=loop.spec(plan.foundation),
        champion=loop.spec(plan.start),
        new=[*(label.pair for label in plan.new), *plan.synthetic],
        earlier=[label.pair for label in plan.earlier],
        dev=plan.dev,
        test=plan.test,
        settings=training,
        decoding=settings.only(DecodeSettings),
        seed=project.seed_for("train", len(plan.new), len(plan.earlier)),
        out=loop.new_checkpoint_path(project, "tuned"),
        remembered=None if is_background else trainings.last_schedule(loop.db, project.id),
        champion_dev=scores.evaluation(loop.db, score_on(loop, project, plan.start, plan.dev).id),
        # The papers' presets have no gate, so transfer is always kept under them.
        always_promote=settings.always_promote and (not is_background or settings.preset != "default"),
        # More of the project's own translations nearly always help, and noise must not keep them out.
        promote_unless_worse=is_too_small and not is_background and not plan.synthetic,
        learns_dev=kind == "last",
    )


def _for_last_run(db: Database, project: Project, plan: TrainingPlan, settings: TrainSettings) -> TrainSettings:
    """The schedule that won, and no choice among the shuffles, as they learn the text that would make it."""
    won = trainings.winning_schedule(db, project.id, (each.id for each in checkpoints.lineage(db, plan.start.id)))
    soup = {"shuffles": 1} if settings.soup == "none" else {"soup": "uniform"}
    rate, epochs = settings.learning_rate or (won and won.learning_rate), settings.epochs or (won and won.epochs)
    return settings.model_copy(update={"learning_rate": rate, "epochs": epochs, "racing": False, **soup})


def for_synthetic(db: Database, project: Project, settings: TrainSettings) -> TrainSettings:
    """A short run from the champion, at the rate that the human pairs had."""
    last = trainings.last_schedule(db, project.id)
    rate = settings.learning_rate or (last and last.learning_rate)
    short = {"start_from": "champion", "epochs": project.settings.synthetic_epochs, "learning_rate": rate}
    return settings.model_copy(update=short)


def _store(
    loop: Loop,
    project: Project,
    kind: trainings.Kind,
    round_id: int | None,
    plan: TrainingPlan,
    request: TrainRequest,
    result: TrainResult,
) -> bool:
    db, checkpoint_id = loop.db, None
    used = [label.translation_id for label in (*plan.earlier, *plan.new)]
    if retractions.holds_any(db, used) or loop.fresh(project).champion_id != plan.champion.id:
        return False
    if result.promoted:
        restarted = result.started_from == "base"
        parent = plan.foundation if restarted else plan.start
        learned = used if restarted else used[len(plan.earlier) :]
        checkpoint_id = checkpoints.add(db, project, kind, request.out.name, parent, learned)
        projects.update(db, project.id, champion_id=checkpoint_id)
        if result.test:
            scores.save(db, request.out.name, plan.test, project.settings, result.test)
        change = _change(plan, request, result)
        events.record(db, project.id, "new_champion", f"Checkpoint {checkpoint_id} is the new champion: {change}.")
        report_characters(loop, project, result.added_characters)
        if not request.learns_dev:
            scores.save(db, request.out.name, plan.dev, project.settings, result.dev)
            _report_overuse(db, project, checkpoint_id, plan, result)
    elif request.learns_dev:
        events.record(db, project.id, "notice", "Every shuffle of the last run collapsed, so the champion stays.")
    else:
        events.record(db, project.id, "notice", f"No candidate of the {kind} training beat the champion on dev.")
    if result.too_long:
        too_long = f"{counted(len(result.too_long), 'pair')} too long for the model went untrained"
        events.record(db, project.id, "notice", f"{too_long}, such as {result.too_long[0][:80]!r}.")
    trainings.add(
        *(db, project.id, kind, result),
        seed=request.seed,
        round_id=round_id,
        checkpoint_id=checkpoint_id,
        pairs=len(plan.new),
        synthetic_pairs=len(plan.synthetic),
        inputs=plan.inputs,
    )
    return True


def _change(plan: TrainingPlan, request: TrainRequest, result: TrainResult) -> str:
    before, sentences = f"{result.champion_dev.chrf:.1f}", counted(len(plan.dev), "held-out sentence")
    if request.learns_dev:
        return f"the last run has learned the {sentences}, so its dev chrF++ is an estimate, its parent's {before}"
    doubt = f", on {sentences}, which is too few to choose by" if request.promote_unless_worse else ""
    return f"dev chrF++ went from {before} to {result.dev.chrf:.1f}{doubt}"


def _report_overuse(
    db: Database, project: Project, checkpoint_id: int, plan: TrainingPlan, result: TrainResult
) -> None:
    if words := overused(result.dev.outputs, [target for _, target in plan.dev])[:5]:
        message = f"On dev, checkpoint {checkpoint_id} overuses {', '.join(map(str, words))}."
        events.record(db, project.id, "overused_word", message, once=f"overused {sorted(w.word for w in words)}")
