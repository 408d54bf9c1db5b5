"""What the champion has yet to learn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ....training.results import Pair
from ....training.settings import TrainSettings
from ...store import checkpoints, segments, trainings, translations
from ...store.checkpoints import Checkpoint
from ...store.database import Database
from ...store.projects import Project
from ...store.translations import Label
from ...text import fingerprint
from ..context import Waiting

NO_DEV_SET = "Waiting for a dev set."


@dataclass(frozen=True)
class TrainingPlan:
    champion: Checkpoint
    start: Checkpoint
    """What is trained on and compared with: the champion, or after a last run its parent."""
    foundation: Checkpoint
    """Where a restart begins: the base model, or what it became on background data."""
    new: list[Label]
    earlier: list[Label]
    dev: list[tuple[str, str]]
    test: list[tuple[str, str]]
    inputs: str | None = None
    synthetic: Sequence[Pair] = ()


def plan_for(
    db: Database, project: Project, lineage: list[Checkpoint], new: list[Label], earlier: list[Label]
) -> TrainingPlan:
    foundation = next(
        checkpoint for checkpoint in lineage if checkpoint.kind in checkpoints.FOUNDATIONS and not checkpoint.pruned
    )
    dev, test = (translations.references(db, project, role) for role in ("dev", "test"))
    return TrainingPlan(
        lineage[0], checkpoints.measurable(db, project, lineage[0]), foundation, new, earlier, dev, test
    )


def next_plan(db: Database, project: Project, kind: str) -> TrainingPlan | None:
    """None if there is nothing to learn, or if just this was tried before."""
    background = kind == "background"
    lineage = checkpoints.lineage(db, project.champion_id)
    champion, start = lineage[0], checkpoints.measurable(db, project, lineage[0])
    labels = translations.background(db, project) if background else translations.trainable(db, project)
    if kind == "imported":
        labels = [label for label in labels if label.origin in ("imported", "correction")]
    learned = learned_of(db, project, start, labels, background=background)
    if start != champion and learned_of(db, project, champion, labels, background=background).issuperset(labels):
        return None
    new, earlier = [label for label in labels if label not in learned], [label for label in labels if label in learned]
    plan = plan_for(db, project, lineage, new, earlier)
    versions = [label.translation_id for label in new]
    inputs = background_inputs(labels) if background else fingerprint(start.folder, versions, plan.dev, recipe(project))
    tried = trainings.was_tried(db, project.id, inputs, (checkpoint.id for checkpoint in lineage))
    return replace(plan, inputs=inputs) if new and not tried else None


def background_inputs(labels: Sequence[Label]) -> str:
    """Background data gets one try. Were the champion part of its inputs, a refused file would be tried every round."""
    return fingerprint([label.translation_id for label in labels])


def learned_of(
    db: Database, project: Project, checkpoint: Checkpoint, labels: Sequence[Label], *, background: bool = False
) -> set[Label]:
    """Those that it has learned in their present wording and spelling."""
    if checkpoint.spelling != project.settings.spelling and not background:
        return set()
    learned = checkpoints.learned_texts(db, checkpoint.id, "background" if background else "labeled")
    return {label for label in labels if learned.get(label.segment_id) == label.target}


def recipe(project: Project) -> tuple[object, ...]:
    return project.settings.only(TrainSettings).model_dump(), project.settings.signature(), project.settings.seed


def claim(db: Database, plan: TrainingPlan) -> None:
    """Call it in the transaction that read the plan, so that none of its sources joins dev or test in between."""
    if not plan.dev:
        raise Waiting(NO_DEV_SET)
    segments.mark_trained(
        db,
        plan.champion.project_id,
        [*(label.source for label in plan.new), *(pair[0] for pair in plan.synthetic)],
    )
