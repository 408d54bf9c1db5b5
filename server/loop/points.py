"""The learning curve as it stands, after any retraction or rollback."""

from dataclasses import replace
from itertools import takewhile

from ..store import checkpoints, rounds
from ..store.database import Database
from ..store.projects import Project
from .forecast import Point
from .models.holding_out import is_too_small

# Scores on a dev set that has since grown or shrunk by more than this are not on the same curve.
COMPARABLE_DEV_CHANGE = 0.1


def standing(db: Database, project: Project) -> list[rounds.Point]:
    """The last point is the present champion's, and no point is of a model that learned retracted work."""
    points, latest = _chained(rounds.points(db, project.id)), rounds.latest(db, project.id)
    # A champion that a round has just made gets that round's own point.
    is_new = latest and latest.step == "training" and points and (project.champion_id or 0) > points[-1].champion_id
    if points and points[-1].champion_id != project.champion_id and not is_new:
        last = points.pop()
        earlier = (each for each in reversed(points) if each.champion_id == project.champion_id and last.on_held_out)
        if present := next(earlier, None) or rounds.point_of_champion(db, project.id):
            present = replace(present, gain=None, gain_low=None, gain_high=None, on_held_out=last.on_held_out)
            points.append(replace(present, round=last.round, sentences=last.sentences, words=last.words))
    tainted = checkpoints.tainted(db, project.id)
    return [point for point in points if point.champion_id not in tainted]


def comparable(points: list[rounds.Point]) -> list[Point]:
    """Those that were measured, and on the same scale as the last."""

    def is_like_last(point: rounds.Point) -> bool:
        is_same_set = abs(point.dev_segments / points[-1].dev_segments - 1) <= COMPARABLE_DEV_CHANGE
        return point.on_held_out == points[-1].on_held_out and (point.on_held_out or is_same_set)

    return [
        Point(point.words, point.dev_chrf, (point.dev_low, point.dev_high))
        for point in points
        if is_like_last(point) and not (point.estimate and point.gain is None)
    ]


def level_reached(db: Database, project: Project) -> float | None:
    """The champion's dev chrF++, for a target. Luck in the draw of held-out sentences must not reach one.

    So the level must also follow from the earlier sets' scores and the gains since, and a set that is too small to
    choose by counts with the low end of its interval.
    """
    if not (points := standing(db, project)):
        return None
    last = points[-1]
    if not last.on_held_out:
        return last.dev_chrf
    measured = {point.round: point.dev_chrf for point in rounds.points(db, project.id)}
    earlier = [point for point in points[:-1] if point.on_held_out]
    ease = sum((point.dev_chrf - measured[point.round]) * point.dev_segments for point in earlier)
    ease /= last.dev_segments + sum(point.dev_segments for point in earlier)
    return (last.dev_low if is_too_small(last.dev_segments) else last.dev_chrf) - max(0, ease)


def _chained(points: list[rounds.Point]) -> list[rounds.Point]:
    """A held-out set changes from round to round, so each point is put below the next by that one's paired gain."""
    moving = list(takewhile(lambda point: point.on_held_out, reversed(points)))
    chained = moving[:1]
    for point in moving[1:]:
        shift = chained[-1].dev_chrf - (chained[-1].gain or 0) - point.dev_chrf
        chrf, low, high = (min(100, max(0, each + shift)) for each in (point.dev_chrf, point.dev_low, point.dev_high))
        chained.append(replace(point, dev_chrf=chrf, dev_low=low, dev_high=high))
    return points[: len(points) - len(moving)] + chained[::-1]
