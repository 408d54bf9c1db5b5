"""One shuffle from start to verdict: train, race, translate dev, look for collapse."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from ..decoding.settings import DecodeSettings
from ..evaluation import evaluate
from ..fitting.packing import Example
from ..fitting.run import Run
from ..fitting.shuffles import Lessons
from ..models.translator import Translator
from ..progress import Progress
from ..results import Candidate, Evaluation, Pair, Schedule
from ..settings import TrainSettings
from . import racing
from .collapse import collapse_of
from .soup import Weights, restore, weights_of

_STEPS_BETWEEN_NAN_CHECKS = 10


@dataclass(frozen=True)
class Course:
    """What all the runs of a round share."""

    start: Weights
    lessons: Lessons
    dev: Sequence[Pair]
    dev_examples: Sequence[Example]
    """The part of dev on which loss is measured."""
    settings: TrainSettings
    decoding: DecodeSettings
    optimizer_state: Weights = field(default_factory=dict)

    def judge(self, translator: Translator, candidate: Candidate) -> tuple[Candidate, Evaluation]:
        """The candidate with the dev scores of the translator's present weights, marked if they have collapsed."""
        dev = evaluate(translator, self.dev, self.decoding, self.settings.dev_metric)
        update: dict[str, object] = {"dev_chrf": dev.chrf, "dev_score": dev.score}
        if self.settings.check_collapse and (fault := collapse_of(dev.outputs, self.dev)):
            update |= {"status": "collapsed", "note": fault}
        return candidate.model_copy(update=update), dev


@dataclass
class Attempt:
    candidate: Candidate
    dev: Evaluation | None = None
    race_losses: racing.Losses | None = None
    optimizer_state: Weights = field(default_factory=dict)


def attempt_elsewhere(
    course: Course,
    seed: int,
    schedule: Schedule,
    rivals: Sequence[racing.Losses],
    translator: Translator,
    progress: Progress,
) -> tuple[Attempt, Weights]:
    """On a worker's copy of the model, which has the starting weights already."""
    result = attempt(
        translator,
        replace(course, start=weights_of(translator.model)),
        seed,
        schedule,
        rivals,
        partial(progress, "training"),
    )
    return result, weights_of(translator.model) if result.dev else {}


def attempt(
    translator: Translator,
    course: Course,
    seed: int,
    schedule: Schedule,
    rivals: Sequence[racing.Losses],
    on_step: Callable[[int, int], None] = lambda done, total: None,
) -> Attempt:
    """Train one shuffle from the round's starting weights, and leave its weights in the translator."""
    settings = course.settings
    restore(translator.model, course.start)
    batches = course.lessons.batches(schedule.epochs, settings.batch_size, seed)
    run = Run(translator, batches, settings, seed)
    run.optimizer.resume(course.optimizer_state)
    race_at = math.ceil(racing.CHECK_AT * len(batches)) if settings.racing and settings.shuffles > 1 else None
    step, race_losses, behind = 0, None, None
    for step in run.steps(schedule.learning_rate):
        on_step(step, len(batches))
        if step == race_at:
            race_losses = run.losses(course.dev_examples)
            behind = racing.clearly_behind(race_losses, rivals)
        if behind or (step % _STEPS_BETWEEN_NAN_CHECKS == 0 and run.diverged()):
            break
    losses = race_losses if behind and race_losses is not None else run.losses(course.dev_examples)
    loss = float(losses.sum()) / max(1, sum(example.target_tokens for example in course.dev_examples))
    state = run.optimizer.state() if settings.keep_optimizer else {}
    diverged = run.diverged() or not math.isfinite(loss)
    run.finish()
    candidate = Candidate(
        name="shuffle",
        kind="shuffle",
        seed=seed,
        steps=step,
        learning_rate=schedule.learning_rate,
        epochs=schedule.epochs,
        dev_loss=None if diverged else loss,
    )
    if diverged:
        return Attempt(candidate.model_copy(update={"status": "collapsed", "note": "its loss was NaN or infinite"}))
    if behind:
        return Attempt(candidate.model_copy(update={"status": "stopped", "note": behind}))
    return Attempt(*course.judge(translator, candidate), race_losses, state)
