"""Picking the learning rate and the length of training."""

from ..results import Schedule
from .contest import Contest


def find_schedule(contest: Contest, usual_rate: float, remembered: Schedule | None) -> Schedule:
    settings = contest.course.settings
    guess = remembered or Schedule(learning_rate=usual_rate, epochs=6)
    return Schedule(learning_rate=settings.learning_rate or guess.learning_rate, epochs=settings.epochs or guess.epochs)
