"""How a round trains. Importing this does not import torch."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from .metric_names import Metric
from .models.size import MOST_WEIGHTS_OF_A_SMALL_MODEL

USUAL_RANK = 16


class TrainSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    shuffles: int = Field(default=4, ge=1, le=1000, description="How many orders of the training data a round tries.")
    shared_start: float = Field(
        default=0.8,
        ge=0,
        lt=1,
        description="The share of a run's steps that is trained once, before the shuffles part ways.",
    )
    learning_rate: float | None = Field(
        default=None,
        gt=0,
        le=10,
        description="The peak learning rate, which is divided by 1 + shared_start to keep the run's mean rate; unset, "
        "it is picked on dev and remembered.",
    )
    epochs: int | None = Field(
        default=None,
        ge=1,
        le=1000,
        description="Passes over the data per shuffle; unset, picked on dev and remembered.",
    )
    batch_size: int = Field(default=8, ge=1, le=4096, description="Pairs per optimizer step.")
    dev_metric: Metric = Field(
        default="chrf++", description="The dev score that picks among models: chrf++, chrf+, chrf, bleu, or a plugin's."
    )
    start_from: Literal["champion", "base"] = Field(
        default="champion",
        description="Continue from the champion on the new labels, or restart from the base model on all labels.",
    )
    replay: float = Field(
        default=1.0,
        ge=0,
        le=1000,
        description="Earlier pairs mixed into each epoch for every new pair, when continuing from the champion.",
    )
    keep_optimizer: bool = Field(
        default=False,
        description="Save the optimizer's state with the champion and resume from it, for up to three times the disk.",
    )
    soup: Literal["uniform", "greedy", "none"] = Field(
        default="uniform",
        description="Average all finished shuffles, only those that don't lower the dev score on arrival, or none.",
    )
    racing: bool = Field(default=True, description="Stop a shuffle early when its dev loss is clearly behind.")
    check_collapse: bool = Field(
        default=True, description="Replace, and never promote, a run whose output is empty, loops or copies the source."
    )
    label_smoothing: float | None = Field(
        default=None,
        ge=0,
        lt=1,
        description="The share of each target's probability spread over the vocabulary; unset, 0.1, or none once the "
        "champion's dev chrF++ is 50.",
    )
    train_dropout: float | None = Field(
        default=None, ge=0, lt=1, description="Dropout while training; unset, it is the model's own."
    )
    warmup: float = Field(
        default=0.1, ge=0, lt=1, description="The share of a run in which the rate rises, before it falls to zero."
    )
    scale_rates: bool = Field(
        default=True, description="Scale each tensor's learning rate by the size of its weights, as Adafactor does."
    )
    train_embeddings: Literal["seen", "all"] = Field(
        default="seen", description="Train the embeddings of only the tokens in the training data, or of every token."
    )
    train_precision: Literal["auto", "float32", "bfloat16"] = Field(
        default="auto",
        description="Arithmetic while training (weights stay float32); auto is bfloat16 where the hardware has it.",
    )
    micro_batch_tokens: int = Field(
        default=4096,
        ge=1,
        le=1_000_000,
        description="A batch with more tokens is split and its gradients accumulated; halved when memory runs out.",
    )
    gradient_checkpointing: bool = Field(
        default=False, description="Save memory by computing each layer again in the backward pass."
    )
    lora_rank: int | None = Field(
        default=None,
        ge=0,
        le=1024,
        description="Train LoRA adapters of this rank, merged on saving, or all weights if 0; unset, 16 for a "
        "decoder-only model, or for one of over 300 million weights without CUDA, and else 0.",
    )
    prompt_examples: int | None = Field(
        default=None,
        ge=0,
        le=256,
        description="Examples in a language model's prompt; unset, picked on dev for a hosted model, and 16 to refine.",
    )

    def adapter_rank(self, weights: int, is_causal: bool, has_cuda: bool) -> int:
        """0 means that all weights are trained."""
        if self.lora_rank is not None:
            return self.lora_rank
        if self.keep_optimizer:  # Each round has new adapters, so theirs is no state to keep.
            return 0
        return USUAL_RANK if is_causal or (weights > MOST_WEIGHTS_OF_A_SMALL_MODEL and not has_cuda) else 0

    @model_validator(mode="after")
    def _adapters_have_no_state_to_keep(self) -> Self:
        if self.keep_optimizer and self.lora_rank:
            raise ValueError("keep_optimizer cannot go with lora_rank, as each round has new adapters: unset one")
        return self


PAPER: dict[str, Any] = {
    "shuffles": 1,
    "shared_start": 0.0,
    "learning_rate": 5e-5,
    "epochs": 5,
    "batch_size": 8,
    "dev_metric": "chrf+",
    "start_from": "champion",
    "replay": 0.0,
    "keep_optimizer": False,
    "soup": "none",
    "racing": False,
    "check_collapse": False,
    "label_smoothing": 0.0,
    "train_dropout": None,
    "warmup": 0.0,
    "scale_rates": False,
    "train_embeddings": "all",
    "lora_rank": 0,
}
"""The ordering paper's recipe. Where the paper is silent, these are the defaults of transformers' Trainer."""
