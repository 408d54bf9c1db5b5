"""The settings of language models that are prompted. Their server's address and key belong to the machine."""

from pydantic import BaseModel, ConfigDict, Field


class HostedSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    budget_tokens: int | None = Field(
        default=None, ge=0, le=10**15, description="The most tokens to use of hosted models, in prompts and replies."
    )
    refine_model: str | None = Field(
        default=None,
        max_length=1000,
        description="A language model that corrects the champion's drafts while that wins on dev: `openai:NAME`, or "
        "a local decoder-only one.",
    )
