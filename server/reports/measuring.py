"""What a project's dev scores are taken on, and how far they can be trusted."""

from pydantic import BaseModel, Field

from ...training.sweep.choice import FEWEST_TO_CHOOSE_BY
from ..loop.models.holding_out import is_too_small
from ..store import checkpoints, held_out, segments, translations
from ..store.database import Database
from ..store.projects import Project
from ..wording import counted


class Measuring(BaseModel):
    held_out: bool = Field(description="Whether its dev set is part of `labeled`, which a last run learns in the end.")
    segments: int
    too_small: bool = Field(description=f"It has fewer than {FEWEST_TO_CHOOSE_BY} segments, so its scores are noisy.")
    note: str = Field(description="All this in sentences.")


def measuring(db: Database, project: Project) -> Measuring:
    is_held_out = held_out.is_used(db, project)
    if is_held_out:
        count = len(translations.held(db, project))
        note = _of_held_out(db, project, count)
    else:
        count = segments.size(db, project.id, "dev", "translated").segments
        note = f"Scores are taken on the dev set's {counted(count, 'segment')}." if count else "It has no dev set yet."
    if too_small := count > 0 and is_too_small(count):
        rule = "a new model wins unless it is clearly worse" if is_held_out else "small gains may be luck"
        note += f" That is too few to choose by, so {rule}."
    return Measuring(held_out=is_held_out, segments=count, too_small=too_small, note=note)


def _of_held_out(db: Database, project: Project, count: int) -> str:
    if not count:
        return "Some translations will be held out to measure with, and learned in the end."
    lineage, held = checkpoints.lineage(db, project.champion_id), counted(count, "held-out translation")
    if lineage and lineage[0].kind == "last":
        return f"The champion's dev score is an estimate. It was taken before the last run, on {held}."
    if project.state == "finished":
        return f"Scores are taken on {held}, which the champion has not learned."
    return f"Scores are taken on {held}, which a last run learns when the budget ends."
