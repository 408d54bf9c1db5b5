"""The model that translates from the target language, for back-translation."""

from collections.abc import Sequence

from ....training.decoding.settings import DecodeSettings
from ....training.models.spec import ModelSpec
from ....training.results import Pair, TrainRequest
from ....training.settings import TrainSettings
from ...store import checkpoints, segments, trainings, translations
from ...store.checkpoints import Checkpoint
from ...store.projects import Project
from ...store.translations import Label
from ..context import Loop
from . import champions, housekeeping, learning


def champion(loop: Loop, project: Project) -> Checkpoint:
    """The newest sound one. At first it is `reverse_model`, or the base model."""
    if not (kept := champions.sound(loop, checkpoints.every(loop.db, project.id, reverse=True))):
        spec = ModelSpec(project.settings.reverse_model or project.model, project.target_lang, project.source_lang)
        checkpoints.add(loop.db, project, "base", champions.prepare(loop, project, spec), None, reverse=True)
        return champion(loop, project)
    return kept[0]


def learn(loop: Loop, project: Project, round_id: int, synthetic: Sequence[Pair]) -> None:
    """Learn the human pairs and `synthetic`, all turned round. Background pairs come first, once."""
    db, settings = loop.db, project.settings.only(TrainSettings).model_copy(update={"start_from": "champion"})
    if not trainings.has_reverse(db, project.id) and (background := translations.background(db, project)):
        _train(loop, project, "reverse background", round_id, background, [], settings)
    if labels := translations.trainable(db, project):
        one_pass = learning.for_synthetic(db, project, settings)
        _train(loop, project, "reverse", round_id, labels, synthetic, one_pass)


def without_spelling(decoding: DecodeSettings) -> DecodeSettings:
    """The project's spelling rules are for its target language."""
    return decoding.model_copy(update={"spelling": {}})


def _train(
    loop: Loop,
    project: Project,
    kind: trainings.Kind,
    round_id: int,
    labels: list[Label],
    synthetic: Sequence[Pair],
    settings: TrainSettings,
) -> None:
    db, parent = loop.db, champion(loop, project)
    pairs = [*(label.pair for label in labels), *synthetic]
    segments.mark_trained(db, project.id, [source for source, _ in pairs])
    request = TrainRequest(
        base=loop.spec(parent),
        champion=loop.spec(parent),
        new=[(target, source) for source, target in pairs],
        dev=[(target, source) for source, target in translations.references(db, project, "dev")],
        settings=settings,
        decoding=without_spelling(project.settings.only(DecodeSettings)),
        seed=project.seed_for(kind, len(pairs)),
        out=loop.new_checkpoint_path(project, "tuned"),
        always_promote=project.settings.always_promote,
    )
    result = learning.run(loop, project, parent, request)
    with db.write():
        learned, checkpoint_id = [label.translation_id for label in labels], None
        if result.promoted:
            checkpoint_id = checkpoints.add(db, project, kind, request.out.name, parent, learned, reverse=True)
        trainings.add(
            *(db, project.id, kind, result),
            seed=request.seed,
            round_id=round_id,
            checkpoint_id=checkpoint_id,
            pairs=len(labels),
            synthetic_pairs=len(synthetic),
        )
    housekeeping.prune(loop.workspace, loop.fresh(project))
