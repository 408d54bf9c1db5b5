from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from .errors import SelectionError
from .registry import find_strategy


class SelectionSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    strategy: str = Field(default="term-coverage", description="How the next segments are chosen.")
    match_lengths: bool | None = Field(
        default=None,
        description="Give the picks the pool's mix of lengths; unset, only term-coverage, ngram-coverage, "
        "facility-location and hybrid do.",
    )
    hold_back_junk: bool = Field(
        default=True,
        description="Never pick segments with no words, or bare URLs or numbers, and leave over-long ones and "
        "near-duplicates until nothing else is left.",
    )
    max_segment_words: int = Field(
        default=200, ge=1, le=100_000, description="With `hold_back_junk`, a segment with more words is held back."
    )
    shortlist_size: int | None = Field(
        default=None,
        ge=0,
        description="How many segments the model scores, drawn by seed; 0 means all, and unset means 10,000 for "
        "strategies that decode, 20,000 for facility-location and all for core-set.",
    )
    shortlist_seconds: float | None = Field(
        default=None, gt=0, allow_inf_nan=False, description="Stop scoring more of the pool after this many seconds."
    )
    aim_breadth: float = Field(
        default=4.0,
        ge=1,
        le=1000,
        description="An aimed strategy chooses among this many budgets' worth of the segments most like the aim.",
    )
    dropout_passes: int = Field(
        default=10, ge=2, le=100, description="Decodes with dropout on, for bald and lexical-similarity."
    )
    delfy_labeled_decay: float = Field(
        default=1.0, ge=0, le=100, description="Delfy's λ1: how fast a word loses worth as the labelled set repeats it."
    )
    delfy_ranked_decay: float = Field(
        default=1.0,
        ge=0,
        le=100,
        description="Delfy's λ2: how fast a word loses worth as higher-ranked segments repeat it.",
    )
    core_set_index: Literal["exact", "approximate"] = Field(
        default="exact", description="How core-set finds a segment's nearest labelled neighbour."
    )
    facility_neighbours: int = Field(
        default=256,
        ge=1,
        le=2048,
        description="How many of its nearest neighbours can stand for a segment in facility-location and hybrid.",
    )

    @field_validator("strategy")
    @classmethod
    def _known_strategy(cls, name: str) -> str:
        try:
            find_strategy(name)
        except SelectionError as error:
            raise ValueError(str(error)) from None
        return name


PAPER: dict[str, Any] = {"delfy_labeled_decay": 0.0, "match_lengths": False, "hold_back_junk": False}
"""The ordering paper's selection: the formulas alone, and delfy with no regard to the labelled set."""
