"""Scores a model on a project's own translations, before and after one quick fine-tune. No model is kept."""

import shutil
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from ....training.decoding.settings import DecodeSettings
from ....training.models.spec import ModelSpec, hosted_name
from ....training.results import Pair, TrainRequest
from ....training.settings import TrainSettings
from ...errors import Conflict
from ...jobs.decoding import Evaluate, TimedEvaluate
from ...jobs.training import Train
from ...store import translations
from ...store.auditions import Trial
from ...store.database import Database
from ...store.projects import Project
from ...text import fingerprint
from ...wording import counted
from ..context import Loop

MOST_SCORED, MOST_LEARNED, FEWEST_PAIRS = 100, 200, 10
SCORED_SHARE = 1 / 3
"""Of all the translations, when the dev set is smaller than that."""
EPOCHS = 3


@dataclass(frozen=True)
class Sample:
    learned: list[Pair]
    scored: list[Pair]

    def inputs(self, project: Project) -> str:
        settings = project.settings
        recipe = _settings(project).model_dump(), settings.signature(), settings.seed, settings.related_lang
        return fingerprint(self.learned, self.scored, recipe)


def sample(db: Database, project: Project) -> Sample:
    """No candidate has seen any translation, so any may be scored on. The test set is left alone."""
    with db.read():
        dev = dict(translations.references(db, project, "dev"))
        rest = dict(label.pair for label in translations.trainable(db, project))
    if (count := len(dev) + len(rest)) < FEWEST_PAIRS:
        raise Conflict(
            f"An audition needs {FEWEST_PAIRS} translations or more, and {project.name} has {count}. "
            f"Wait for a first batch, or add some: riffle add {project.name} FILE --as labeled"
        )
    random = Random(project.seed_for("audition"))
    scored, others = (random.sample(sorted(pairs.items()), len(pairs)) for pairs in (dev, rest))
    lacking = max(0, min(MOST_SCORED, int(SCORED_SHARE * count)) - len(scored))
    return Sample(others[lacking:][:MOST_LEARNED], [*scored[:MOST_SCORED], *others[:lacking]])


def measured(loop: Loop, project: Project, spec: ModelSpec, pairs: Sample, trial: Trial) -> Trial:
    settings, decoding = _settings(project), project.settings.only(DecodeSettings)
    if hosted_name(spec.location):  # Its replies may come from the cache, so its time says nothing.
        before, speed = loop.run(project, Evaluate(spec, pairs.scored, decoding, settings.dev_metric)), None
    else:
        before, seconds = loop.run(project, TimedEvaluate(spec, pairs.scored, decoding, settings.dev_metric))
        speed = sum(len(source.split()) for source, _ in pairs.scored) / seconds
    trial = trial.model_copy(update={"before": before, "words_per_second": speed})
    if not pairs.learned:
        return _noting(trial, "There is nothing but the dev set, so no model was fine-tuned.")
    started = time.monotonic()
    scratch, prefix = loop.workspace.folder("scratch"), f"audition-{project.id}-"
    for left in scratch.glob(f"{prefix}*"):  # by an audition that was killed
        shutil.rmtree(left, ignore_errors=True)
    with TemporaryDirectory(prefix=prefix, dir=scratch) as folder:
        request = TrainRequest(
            base=spec,
            champion=spec,
            new=pairs.learned,
            dev=pairs.scored,
            settings=settings,
            decoding=decoding,
            seed=project.seed_for("audition"),
            out=Path(folder, "model"),
            champion_dev=before,
            always_promote=True,
            keeps_guess=True,
        )
        result = loop.run(project, Train(request))
    trial = trial.model_copy(update={"training_seconds": time.monotonic() - started})
    if result.too_long:
        trial = _noting(trial, f"It left out {counted(len(result.too_long), 'pair')} that it cannot take whole.")
    if not result.promoted:
        return _noting(trial, f"Its fine-tune collapsed: {result.candidates[-1].note}")
    return trial.model_copy(update={"after": result.dev})


def _settings(project: Project) -> TrainSettings:
    own = project.settings.only(TrainSettings)
    quick = {"shuffles": 1, "epochs": own.epochs or EPOCHS, "start_from": "champion", "keep_optimizer": False}
    return own.model_copy(update=quick)


def _noting(trial: Trial, notice: str) -> Trial:
    return trial.model_copy(update={"notices": [*trial.notices, notice]})
