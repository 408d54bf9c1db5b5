"""Train one shuffle, stop it early if it is behind, score it on dev, and check it for collapse."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from ..backends.choice import open_backend
from ..decoding.settings import DecodeSettings
from ..evaluation import evaluate
from ..fitting.examples import Example
from ..fitting.shuffles import TrainingData
from ..models.translator import Translator
from ..progress import Progress
from ..results import Candidate, Evaluation, Pair, Schedule
from ..settings import TrainSettings
from . import racing
from .collapse import collapse_of
from .soup import Weights, restore, weights_of


@dataclass(frozen=True)
class RoundSetup:
    """What all the runs of a round share."""

    start: Weights
    data: TrainingData
    dev: Sequence[Pair]
    dev_examples: Sequence[Example]
    """The part of dev on which loss is measured."""
    settings: TrainSettings
    decoding: DecodeSettings
    optimizer_state: Weights = field(default_factory=dict)
    shared_steps: int = 0
    """How many of a shuffle's steps `start` has behind it already."""
    scratch: Path | None = None
    """A folder for the copies of a large model's weights."""

    def peak_rate(self, schedule: Schedule) -> float:
        """A shared start stays at its peak, so that is lower: the mean is still that of a rate that falls all along."""
        return schedule.learning_rate / (1 + self.settings.shared_start)

    def score(self, translator: Translator, candidate: Candidate) -> tuple[Candidate, Evaluation]:
        """The candidate with the dev scores of the translator's present weights, marked if they have collapsed."""
        dev = evaluate(translator, self.dev, self.decoding, self.settings.dev_metric)
        update: dict[str, object] = {"dev_chrf": dev.chrf, "dev_score": dev.score}
        if self.settings.check_collapse and (fault := collapse_of(dev.outputs, self.dev)):
            update |= {"status": "collapsed", "note": fault}
        return candidate.model_copy(update=update), dev


@dataclass
class ShuffleResult:
    candidate: Candidate
    dev: Evaluation | None = None
    race_losses: racing.Losses | None = None
    optimizer_state: Weights = field(default_factory=dict)


def train_shuffle_on_worker(
    setup: RoundSetup,
    seed: int,
    schedule: Schedule,
    earlier_losses: Sequence[racing.Losses],
    translator: Translator,
    progress: Progress,
) -> tuple[ShuffleResult, Weights]:
    """`train_shuffle` on a cluster's worker, whose copy of the model has the round's first weights already."""
    result = train_shuffle(
        translator,
        replace(setup, start=setup.start or weights_of(translator.model)),
        seed,
        schedule,
        earlier_losses,
        partial(progress, "training"),
    )
    return result, weights_of(translator.model) if result.dev else {}


def train_shuffle(
    translator: Translator,
    setup: RoundSetup,
    seed: int,
    schedule: Schedule,
    earlier_losses: Sequence[racing.Losses],
    on_step: Callable[[int, int], None] = lambda done, total: None,
) -> ShuffleResult:
    """Train one shuffle from the starting weights, and leave its weights in the translator."""
    settings = setup.settings
    restore(translator.model, setup.start)
    batches = setup.data.batches(schedule.epochs, settings.batch_size, seed)[setup.shared_steps :]
    run = open_backend(translator, setup.decoding).fine_tune(batches, settings, seed)
    run.optimizer.resume(setup.optimizer_state)
    race_at = math.ceil(racing.CHECK_AT * len(batches)) if settings.racing and settings.shuffles > 1 else None
    step, race_losses, behind = 0, None, None
    for step in run.steps(setup.peak_rate(schedule)):
        on_step(step, len(batches))
        if step == race_at:
            race_losses = run.losses(setup.dev_examples)
            behind = racing.clearly_behind(race_losses, earlier_losses)
        if behind:
            break
    losses = race_losses if behind and race_losses is not None else run.losses(setup.dev_examples)
    loss = float(losses.sum()) / max(1, sum(example.target_tokens for example in setup.dev_examples))
    state = run.optimizer.state() if settings.keep_optimizer else {}
    diverged = run.diverged() or not math.isfinite(loss)
    run.finish()
    candidate = Candidate(
        name="shuffle",
        kind="shuffle",
        seed=seed,
        steps=setup.shared_steps + step,
        learning_rate=schedule.learning_rate,
        epochs=schedule.epochs,
        dev_loss=None if diverged else loss,
    )
    if diverged:
        return ShuffleResult(
            candidate.model_copy(update={"status": "collapsed", "note": "its loss was NaN or infinite"})
        )
    if behind:
        return ShuffleResult(candidate.model_copy(update={"status": "stopped", "note": behind}))
    return ShuffleResult(*setup.score(translator, candidate), race_losses, state)
