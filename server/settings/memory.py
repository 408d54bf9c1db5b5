"""The settings of the memory and of confidence."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field


class MemorySettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    buy_matches: bool = Field(
        default=False, description="Also buy the segments that have an exact or an adapted match in the memory."
    )
    match_rates: dict[Annotated[int, Field(ge=50, le=100)], Annotated[float, Field(ge=0, le=1)]] = Field(
        default={},
        description='The share of the rate that a task costs from each match score up, such as {"95": 0.3, "85": 0.6}.',
    )
    min_confidence: float = Field(
        default=0, ge=0, le=1, description="A delivery leaves a unit untranslated if its machine text is less sure."
    )
