"""The first part of a run, which a round's shuffles have in common.

It is trained once, at the peak rate. Each shuffle then goes on from it in its own order, while the rate falls to zero
(Hägele et al. 2024, "Scaling Laws and Compute-Optimal Training Beyond Fixed Training Durations").
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from ..backends.choice import open_backend
from ..models.translator import Translator
from ..progress import Progress
from ..results import Schedule
from .shuffle import RoundSetup
from .soup import restore, weights_of


def shared_steps(setup: RoundSetup, schedule: Schedule) -> int:
    return int(setup.settings.shared_start * setup.data.steps(schedule.epochs, setup.settings.batch_size))


def train_shared_start(
    translator: Translator, setup: RoundSetup, seed: int, schedule: Schedule, on_step: Callable[[int, int], None]
) -> RoundSetup:
    """The setup with which the shuffles go on."""
    settings, steps = setup.settings, shared_steps(setup, schedule)
    if setup.start:
        restore(translator.model, setup.start)
    batches = setup.data.batches(schedule.epochs, settings.batch_size, seed)[:steps]
    run = open_backend(translator, setup.decoding).fine_tune(batches, settings, seed)
    run.optimizer.resume(setup.optimizer_state)
    step = 0
    for step in run.steps(setup.peak_rate(schedule), falls=False):
        on_step(step, steps)
    state = run.optimizer.state() if settings.keep_optimizer else {}
    run.finish()
    return replace(setup, start=weights_of(translator.model, setup.scratch), optimizer_state=state, shared_steps=step)


def train_shared_start_on_worker(
    setup: RoundSetup, seed: int, schedule: Schedule, translator: Translator, progress: Progress
) -> RoundSetup:
    return train_shared_start(translator, setup, seed, schedule, partial(progress, "training"))
