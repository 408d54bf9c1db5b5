"""One training: a lesson goes in, and a better model may come out."""

import json

from ....training.decoding.settings import DecodeSettings
from ....training.results import Schedule, TrainRequest, TrainResult
from ....training.settings import TrainSettings
from ... import clock
from ...store import checkpoints, checksums, events, scores
from ...store.checkpoints import Checkpoint
from ...store.database import Database
from ...store.projects import Project
from ...translation.checks.vocabulary import overused
from ...wording import counted
from ..context import Loop
from . import housekeeping
from .champions import report_characters
from .plans import TrainingPlan, claim, plan
from .scoring import score_on


def learn(loop: Loop, project: Project, kind: str, round_id: int | None = None) -> None:
    """Train on any new background data, and then on the labels that the champion has not learned."""
    for run_kind in ("background", kind):
        while True:
            with loop.db.write():
                project = loop.fresh(project)
                if lesson := plan(loop.db, project, run_kind):
                    claim(loop.db, lesson)
            if lesson is None or teach(loop, project, run_kind, round_id, lesson):
                break


def teach(loop: Loop, project: Project, kind: str, round_id: int | None, lesson: TrainingPlan) -> bool:
    """False if the result had to be thrown away, because the champion or its data was taken back meanwhile."""
    request = _request(loop, project, lesson, kind == "background")
    result = run(loop, project, lesson.champion, request)
    with loop.db.write():
        kept = _store(loop, project, kind, round_id, lesson, request, result)
    housekeeping.prune(loop.workspace, loop.fresh(project))
    return kept


def run(loop: Loop, project: Project, parent: Checkpoint, request: TrainRequest) -> TrainResult:
    housekeeping.prune(loop.workspace, project)  # a crash may have left a model, or keep_checkpoints been lowered
    housekeeping.check_room(loop.workspace, parent)
    result: TrainResult = loop.run(project, "train", request=request)
    if result.promoted:
        checksums.write(request.out)
    return result


def _request(loop: Loop, project: Project, lesson: TrainingPlan, is_background: bool) -> TrainRequest:
    settings, training = project.settings, project.settings.only(TrainSettings)
    if is_background:
        training = training.model_copy(update={"start_from": "champion"})
    if lesson.synthetic:
        training = for_synthetic(loop.db, project, training)
    return TrainRequest(
        base=loop.spec(lesson.foundation),
        champion=loop.spec(lesson.champion),
        new=[*(label.pair for label in lesson.new), *lesson.synthetic],
        earlier=[label.pair for label in lesson.earlier],
        dev=lesson.dev,
        test=lesson.test,
        settings=training,
        decoding=settings.only(DecodeSettings),
        seed=project.seed_for("train", len(lesson.new), len(lesson.earlier)),
        out=loop.new_checkpoint_path(project, "tuned"),
        remembered=None if is_background else _last_schedule(loop.db, project),
        champion_dev=scores.evaluation(score_on(loop, project, lesson.champion, lesson.dev)),
        # The papers' presets have no gate, so transfer is always kept under them.
        always_promote=settings.always_promote and (not is_background or settings.preset != "default"),
    )


def _last_schedule(db: Database, project: Project) -> Schedule | None:
    last = db.value(
        """SELECT result FROM trainings WHERE project_id = :project
        AND kind IN ('imported', 'round', 'rebuild', 'extra') ORDER BY id DESC""",
        project=project.id,
    )
    return Schedule(**json.loads(last)["schedule"]) if last else None


def for_synthetic(db: Database, project: Project, settings: TrainSettings) -> TrainSettings:
    """A short run from the champion, at the rate that the human pairs had."""
    last = _last_schedule(db, project)
    rate = settings.learning_rate or (last and last.learning_rate)
    short = {"start_from": "champion", "epochs": project.settings.synthetic_epochs, "learning_rate": rate}
    return settings.model_copy(update=short)


def _store(
    loop: Loop,
    project: Project,
    kind: str,
    round_id: int | None,
    lesson: TrainingPlan,
    request: TrainRequest,
    result: TrainResult,
) -> bool:
    db, checkpoint_id = loop.db, None
    used = [label.translation_id for label in (*lesson.earlier, *lesson.new)]
    retracted = db.value(
        "SELECT 1 FROM retracted WHERE translation_id IN (SELECT value FROM json_each(:used))", used=json.dumps(used)
    )
    if retracted or loop.fresh(project).champion_id != lesson.champion.id:
        return False
    if result.promoted:
        restarted = result.started_from == "base"
        parent = lesson.foundation if restarted else lesson.champion
        learned = used if restarted else used[len(lesson.earlier) :]
        checkpoint_id = checkpoints.add(db, project, kind, request.out.name, parent, learned)
        db.change("projects", project.id, champion_id=checkpoint_id)
        scores.save(db, request.out.name, lesson.dev, project.settings, result.dev)
        if result.test:
            scores.save(db, request.out.name, lesson.test, project.settings, result.test)
        change = f"dev chrF++ went from {result.champion_dev.chrf:.1f} to {result.dev.chrf:.1f}"
        events.record(db, project.id, "new_champion", f"Checkpoint {checkpoint_id} is the new champion: {change}.")
        report_characters(loop, project, result.added_characters)
        if words := overused(result.dev.outputs, [target for _, target in lesson.dev])[:5]:
            message = f"On dev, checkpoint {checkpoint_id} overuses {', '.join(map(str, words))}."
            events.record(db, project.id, "overused_word", message, once=f"overused {sorted(w.word for w in words)}")
    else:
        events.record(db, project.id, "notice", f"No candidate of the {kind} training beat the champion on dev.")
    if result.too_long:
        too_long = f"{counted(len(result.too_long), 'pair')} too long for the model went untrained"
        events.record(db, project.id, "notice", f"{too_long}, such as {result.too_long[0][:80]!r}.")
    counts = {"inputs": lesson.inputs, "pairs": len(lesson.new), "synthetic_pairs": len(lesson.synthetic)}
    record(db, project, kind, request, result, round_id=round_id, checkpoint_id=checkpoint_id, **counts)
    return True


def record(
    db: Database, project: Project, kind: str, request: TrainRequest, result: TrainResult, **more: object
) -> None:
    summary = result.model_dump_json(exclude={name: {"outputs"} for name in ("dev", "test", "champion_dev")})
    db.add(
        "trainings", project_id=project.id, kind=kind, seed=request.seed, result=summary, created_at=clock.now(), **more
    )
