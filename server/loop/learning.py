"""One training: what the champion has yet to learn goes in, and a better model may come out."""

import json
import uuid
from dataclasses import dataclass

from ...training.decoding.settings import DecodeSettings
from ...training.results import Schedule, TrainRequest, TrainResult
from ...training.settings import TrainSettings
from .. import clock
from ..store import checkpoints, events, scores, translations
from ..store.checkpoints import Checkpoint
from ..store.database import Database
from ..store.projects import Project
from ..store.translations import Label
from ..text import counted, fingerprint
from . import housekeeping
from .base import report_characters
from .context import Loop, Waiting
from .picking import seed_for
from .scoring import score_on

NO_DEV_SET = "Waiting for a dev set: answer its tasks, or add one with `riffle add --as dev`."


@dataclass(frozen=True)
class Lesson:
    champion: Checkpoint
    foundation: Checkpoint
    """Where a restart begins: the base model, or what it became on background data."""
    new: list[Label]
    earlier: list[Label]
    dev: list[tuple[str, str]]
    test: list[tuple[str, str]]
    inputs: str


def plan(db: Database, project: Project, kind: str) -> Lesson | None:
    """None if there is nothing to learn, or if just this was tried before."""
    background = kind == "background"
    lineage = checkpoints.lineage(db, project.champion_id)
    champion = lineage[0]
    foundation = next(checkpoint for checkpoint in lineage if checkpoint.kind in ("base", "background"))
    labels = translations.background(db, project) if background else translations.trainable(db, project)
    if kind == "imported":
        labels = [label for label in labels if label.origin == "imported"]
    learned = checkpoints.learned_texts(db, champion.id, "background" if background else "labeled")
    if champion.spelling != project.settings.spelling and not background:
        learned = {}
    new = [label for label in labels if learned.get(label.segment_id) != label.target]
    earlier = [label for label in labels if learned.get(label.segment_id) == label.target]
    dev, test = (translations.references(db, project, role) for role in ("dev", "test"))
    versions = [label.translation_id for label in (labels if background else new)]
    recipe = project.settings.only(TrainSettings).model_dump(), project.settings.signature(), project.settings.seed
    # Background data gets one try. Were the champion part of its inputs, a refused file would be tried every round.
    inputs = fingerprint(versions) if background else fingerprint(champion.folder, versions, dev, recipe)
    tried = db.value(
        """SELECT 1 FROM trainings WHERE project_id = :project AND inputs = :inputs
        AND (checkpoint_id IS NULL OR checkpoint_id IN (SELECT value FROM json_each(:lineage)))""",
        project=project.id,
        inputs=inputs,
        lineage=json.dumps([checkpoint.id for checkpoint in lineage]),
    )
    return Lesson(champion, foundation, new, earlier, dev, test, inputs) if new and not tried else None


def learn(loop: Loop, project: Project, kind: str, round_id: int | None = None) -> None:
    """Train on any new background data, and then on the labels that the champion has not learned."""
    for run_kind in ("background", kind):
        while not _train(loop, project, run_kind, round_id):
            pass


def _train(loop: Loop, project: Project, kind: str, round_id: int | None) -> bool:
    """False if the result had to be thrown away, because the champion or its data was taken back meanwhile."""
    db, is_background = loop.db, kind == "background"
    with db.write():
        project = loop.fresh(project)
        lesson = plan(db, project, kind)
        if lesson is None:
            return True
        if not lesson.dev:
            raise Waiting(NO_DEV_SET)
        # From here on these sources can never join the dev or the test set.
        db.conn.executemany("UPDATE segments SET trained = 1 WHERE id = ?", ([one.segment_id] for one in lesson.new))
    request = _request(loop, project, lesson, is_background)
    result: TrainResult = loop.run(project, "train", request=request)
    with db.write():
        kept = _store(loop, project, kind, round_id, lesson, request, result)
    housekeeping.prune(loop.workspace, loop.fresh(project))
    return kept


def _request(loop: Loop, project: Project, lesson: Lesson, is_background: bool) -> TrainRequest:
    settings, training = project.settings, project.settings.only(TrainSettings)
    if is_background:
        training = training.model_copy(update={"start_from": "champion"})
    last = loop.db.value(
        "SELECT result FROM trainings WHERE project_id = :project AND kind != 'background' ORDER BY id DESC",
        project=project.id,
    )
    return TrainRequest(
        base=loop.spec(lesson.foundation),
        champion=loop.spec(lesson.champion),
        new=[label.pair for label in lesson.new],
        earlier=[label.pair for label in lesson.earlier],
        dev=lesson.dev,
        test=lesson.test,
        settings=training,
        decoding=settings.only(DecodeSettings),
        seed=seed_for(project, "train", len(lesson.new), len(lesson.earlier)),
        out=loop.workspace.checkpoint_path(f"{project.id}-tuned-{uuid.uuid4().hex[:12]}"),
        remembered=Schedule(**json.loads(last)["schedule"]) if last and not is_background else None,
        champion_dev=scores.evaluation(score_on(loop, project, lesson.champion, lesson.dev)),
        always_promote=settings.always_promote and not is_background,
    )


def _store(
    loop: Loop,
    project: Project,
    kind: str,
    round_id: int | None,
    lesson: Lesson,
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
    else:
        events.record(db, project.id, "notice", f"No candidate of the {kind} training beat the champion on dev.")
    if result.too_long:
        too_long = f"{counted(len(result.too_long), 'pair')} too long for the model went untrained"
        events.record(db, project.id, "notice", f"{too_long}, such as {result.too_long[0][:80]!r}.")
    without_outputs = {name: {"outputs"} for name in ("dev", "test", "champion_dev")}
    db.add(
        "trainings",
        project_id=project.id,
        round_id=round_id,
        kind=kind,
        inputs=lesson.inputs,
        pairs=len(lesson.new),
        seed=request.seed,
        checkpoint_id=checkpoint_id,
        result=result.model_dump_json(exclude=without_outputs),
        created_at=clock.now(),
    )
    return True
