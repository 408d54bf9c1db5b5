"""How far the level of a champion's confidences can be trusted."""

import math
from functools import lru_cache

from ....training.errors import ModelError
from ....training.models.direction import warns_of_poor_drafts
from ....training.models.inspection import inspect_model
from ....training.models.spec import ModelSpec
from ...store import checkpoints, predictions
from ...store.database import Database
from ...store.projects import Project

LEAST_MEASURED, MOST_MEASURED = 20, 300
"""Of the model's texts that were compared with people's."""
# Standard deviations of confidence: of its level in an unknown project, of one text, and of what measuring leaves.
FIRST_LEVEL_DOUBT, _TEXT_DOUBT, _LASTING_DOUBT = 0.08, 0.2, 0.025
_EARLIER_WORTH = 0.05


def level_doubt(db: Database, project: Project) -> float | None:
    """The standard deviation of the error that the champion's confidences share. None if they mean nothing yet."""
    measured = predictions.outcomes(db, project.id, project.champion_id or 0, MOST_MEASURED)
    is_untrained = len(checkpoints.lineage(db, project.champion_id)) <= 1
    if is_untrained and len(measured) < LEAST_MEASURED and _may_lack_language(project.base_spec):
        return None
    worth = sum(1 if each.checkpoint_id == project.champion_id else _EARLIER_WORTH for each in measured)
    return math.sqrt(_LASTING_DOUBT**2 + 1 / (FIRST_LEVEL_DOUBT**-2 + worth / _TEXT_DOUBT**2))


@lru_cache(maxsize=64)
def _may_lack_language(spec: ModelSpec) -> bool:
    try:
        return any(map(warns_of_poor_drafts, inspect_model(spec).notices))
    except ModelError:  # its folder may have gone since the workspace took its copy
        return True
