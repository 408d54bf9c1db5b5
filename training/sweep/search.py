"""Picking the learning rate and the length of training, by climbing from a guess while dev clearly improves.

A trial is a whole shuffle, and one that ties with the best stays in the round. So where the guess is good, the search
costs almost nothing, and the soup is the more varied for it.
"""

import math
from typing import Literal

import numpy as np

from ..results import Schedule
from ..settings import TrainSettings
from .choice import FEWEST_TO_CHOOSE_BY
from .sweep import Sweep

LONGER, FASTER = 5 / 3, 2.0
MOST_MOVES = 3
"""In one direction. With `MOST_EPOCHS`, it bounds a search's time."""
USUAL_EPOCHS, USUAL_PAIRS, MOST_EPOCHS = 6, 200, 20
REMEMBERED_WITHIN = 3.0
"""A schedule is searched again once the pairs per epoch have grown or shrunk by this factor."""

ALREADY_GOOD_CHRF = 50.0
"""A model that already translates the domain this well has little to unlearn, so its labels are not smoothed."""
USUAL_SMOOTHING = 0.1
GUESS_CHRF, GUESS_DOUBLINGS, GUESS_EPOCHS = (20, 35, 45, 57), (1, 0, 0, -1), (13, *[USUAL_EPOCHS] * 3)
"""The first guess by the model's score: long and fast for a language to learn, and gentle for a good model.

The guess moves smoothly between these points, since a small dev set's score is off by several points.
"""


def first_guess(family_rate: float, dev_chrf: float) -> Schedule:
    doublings, epochs = (float(np.interp(dev_chrf, GUESS_CHRF, values)) for values in (GUESS_DOUBLINGS, GUESS_EPOCHS))
    return Schedule(learning_rate=float(f"{family_rate * 2**doublings:.2g}"), epochs=round(epochs), pairs=USUAL_PAIRS)


def with_smoothing(settings: TrainSettings, dev_chrf: float) -> TrainSettings:
    if settings.label_smoothing is not None:
        return settings
    return settings.model_copy(update={"label_smoothing": 0.0 if dev_chrf >= ALREADY_GOOD_CHRF else USUAL_SMOOTHING})


def find_schedule(sweep: Sweep, usual: Schedule, remembered: Schedule | None, keeps_guess: bool = False) -> Schedule:
    settings, pairs = sweep.setup.settings, sweep.setup.data.per_epoch
    remembered = remembered if remembered and remembered.pairs else None
    guess = remembered or usual
    epochs = _epochs_for(pairs, guess, guess.epochs if remembered else MOST_EPOCHS)
    best = Schedule(learning_rate=settings.learning_rate or guess.learning_rate, epochs=settings.epochs or epochs)
    if settings.learning_rate and settings.epochs:
        return best
    if remembered and remembered.pairs and abs(math.log(pairs / remembered.pairs)) < math.log(REMEMBERED_WITHIN):
        return best.model_copy(update={"epochs": settings.epochs or remembered.epochs, "pairs": remembered.pairs})
    if keeps_guess or len(sweep.setup.dev) < FEWEST_TO_CHOOSE_BY:
        return best.model_copy(update={"pairs": pairs})
    sweep.try_schedule(best)
    if not settings.epochs:
        best = _climb(sweep, best, "epochs", LONGER)
    if not settings.learning_rate:
        best = _climb(sweep, best, "learning_rate", FASTER)
    return best.model_copy(update={"pairs": pairs})


def _epochs_for(pairs: int, guess: Schedule, most: int) -> int:
    """More data needs fewer passes."""
    return max(1, min(most, round(guess.epochs * ((guess.pairs or pairs) / pairs) ** (1 / 3))))


def _climb(sweep: Sweep, start: Schedule, name: Literal["epochs", "learning_rate"], factor: float) -> Schedule:
    """Upwards first, and downwards only if that is clearly worse."""
    best, verdict = start, "tied"
    for step in (factor, 1 / factor):
        for _ in range(MOST_MOVES):
            value = getattr(best, name) * step
            moved = best.model_copy(update={name: max(1, round(value)) if name == "epochs" else value})
            verdict = (
                "tied" if moved == best or moved.epochs > max(MOST_EPOCHS, best.epochs) else sweep.try_schedule(moved)
            )
            if verdict != "better":
                break
            best = moved
        if best != start or verdict == "tied":
            break
    return best
