"""The learning curve as it stands, after any retraction or rollback."""

from dataclasses import replace

from ..store import checkpoints, rounds
from ..store.database import Database
from ..store.projects import Project
from .forecast import Point

# Scores on a dev set that has since grown or shrunk by more than this are not on the same curve.
COMPARABLE_DEV_CHANGE = 0.1


def standing(db: Database, project: Project) -> list[rounds.Point]:
    """The last point is the present champion's, and no point is of a model that learned retracted work."""
    points, latest = rounds.points(db, project.id), rounds.latest(db, project.id)
    # A champion that a round has just made gets that round's own point.
    is_new = latest and latest.step == "training" and points and (project.champion_id or 0) > points[-1].champion_id
    if points and points[-1].champion_id != project.champion_id and not is_new:
        last = points.pop()
        if present := rounds.point_of_champion(db, project.id):
            points.append(replace(present, round=last.round, sentences=last.sentences, words=last.words))
    tainted = checkpoints.tainted(db, project.id)
    return [point for point in points if point.champion_id not in tainted]


def comparable(points: list[rounds.Point]) -> list[Point]:
    return [
        Point(point.words, point.dev_chrf, (point.dev_low, point.dev_high))
        for point in points
        if abs(point.dev_segments / points[-1].dev_segments - 1) <= COMPARABLE_DEV_CHANGE
    ]
