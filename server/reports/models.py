"""A project's checkpoints and their scores."""

from pydantic import BaseModel, Field

from ..store import checkpoints, scores, translations
from ..store.checkpoints import Checkpoint
from ..store.database import Database
from ..store.paging import Page, Paging, page_of
from ..store.projects import Project


class Score(BaseModel):
    chrf: float
    low: float = Field(description="With `high`, a 95% bootstrap interval.")
    high: float
    segments: int
    signature: str


class CheckpointInfo(BaseModel):
    id: int
    parent_id: int | None
    kind: str = Field(description="base, or the kind of the training that made it.")
    model: str = Field(description="The base model that it comes from.")
    champion: bool
    on_disk: bool
    learned_retracted: bool
    dev: Score | None = Field(description="On the set as it stood when this was last scored.")
    dev_is_estimate: bool = Field(description="A last run has learned the held-out text, so `dev` is its parent's.")
    test: Score | None
    created_at: str


class DevExample(BaseModel):
    source: str
    reference: str
    before: str = Field(description="The base model's translation.")
    after: str = Field(description="The champion's, or after a last run its parent's.")


def score_of(db: Database, score_id: int | None) -> Score | None:
    found = scores.by_id(db, score_id)
    return Score.model_validate(found, from_attributes=True) if found else None


def describe(db: Database, project: Project, checkpoint: Checkpoint) -> CheckpointInfo:
    is_champion = checkpoint.id == project.champion_id
    scored = checkpoint if checkpoint.dev_score_id else checkpoints.measurable(db, project, checkpoint)
    return CheckpointInfo(
        id=checkpoint.id,
        parent_id=checkpoint.parent_id,
        kind=checkpoint.kind,
        model=checkpoint.model,
        champion=is_champion,
        on_disk=not checkpoint.pruned,
        learned_retracted=not is_champion and checkpoints.is_tainted(db, checkpoint.id),
        dev=score_of(db, scored.dev_score_id),
        dev_is_estimate=scored != checkpoint,
        test=score_of(db, checkpoint.test_score_id),
        created_at=checkpoint.created_at,
    )


def list_checkpoints(db: Database, project: Project, paging: Paging | None = None) -> Page[CheckpointInfo]:
    """Newest first."""
    return page_of([describe(db, project, each) for each in checkpoints.every(db, project.id)], paging)


def dev_examples(db: Database, project: Project, paging: Paging | None = None) -> Page[DevExample]:
    """In the dev set's own order, so that no example is chosen to flatter."""
    lineage = checkpoints.lineage(db, project.champion_id)
    if not lineage:
        return page_of([], paging)
    compared = lineage[-1], checkpoints.measurable(db, project, lineage[0])
    before, after = (scores.outputs(db, each.dev_score_id) for each in compared)
    examples = [
        DevExample(source=source, reference=reference, before=before[source], after=after[source])
        for source, reference in translations.references(db, project, "dev")
        if source in before and source in after
    ]
    return page_of(examples, paging)
