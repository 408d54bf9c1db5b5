"""The generic back end's `Loss`: transformers' forward pass over a padded batch, and autograd."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ...errors import ModelError
from ...fitting.examples import IGNORED, Example, seen_rows
from ...models.translator import Translator
from ...settings import TrainSettings
from .dropout import dropout_at


def padded_inputs(translator: Translator, examples: Sequence[Example]) -> tuple[dict[str, Tensor], Tensor]:
    """The arguments of the model's forward pass, and the labels."""

    def padded(rows: list[list[int]], filler: int) -> Tensor:
        return pad_sequence([torch.tensor(row) for row in rows], True, filler).to(translator.device)

    inputs = {
        "input_ids": padded([example.source for example in examples], translator.pad_id),
        "attention_mask": padded([[1] * len(example.source) for example in examples], 0),
        "decoder_input_ids": padded([example.decoder_input for example in examples], translator.pad_id),
    }
    return inputs, padded([example.labels for example in examples], IGNORED)


class GenericLoss:
    def __init__(
        self, translator: Translator, examples: Sequence[Example], settings: TrainSettings, bf16: bool
    ) -> None:
        self._translator, self._settings, self._bf16 = translator, settings, bf16
        model = translator.model
        if settings.gradient_checkpointing:
            if not model.supports_gradient_checkpointing:
                raise ModelError(f"A {model.config.model_type} model has no gradient_checkpointing. Set it to false.")
            model.activation_checkpointing_enable()
        seen = seen_rows(model, examples) if self._trains_seen_rows() else {}
        # Adam does not move a row whose gradient is always zero, so masking the gradient trains only the seen rows.
        self._masks = {table: table.new_zeros(len(table), 1).index_fill_(0, rows, 1) for table, rows in seen.items()}
        self.seen_embeddings = {table: table.requires_grad_(True) for table in seen}

    def backward(self, examples: Sequence[Example], weight: float) -> Tensor:
        with dropout_at(self._translator.model, self._settings.train_dropout):
            loss = self._token_losses(examples, self._settings.label_smoothing or 0.0).sum() * weight
            loss.backward()
        for table, mask in self._masks.items():
            if table.grad is not None:
                table.grad.mul_(mask)
        return loss.detach()

    def by_example(self, examples: Sequence[Example]) -> list[float]:
        with torch.random.fork_rng(devices=[]):
            return self._token_losses(examples, 0.0).sum(1).tolist()

    def merged(self) -> AbstractContextManager[None]:
        return nullcontext()

    def finish(self) -> None:
        if self._settings.gradient_checkpointing:
            self._translator.model.activation_checkpointing_disable()
            self._translator.model.disable_input_require_grads()

    def _trains_seen_rows(self) -> bool:
        return self._settings.train_embeddings == "seen"

    def _token_losses(self, examples: Sequence[Example], smoothing: float) -> Tensor:
        inputs, labels = padded_inputs(self._translator, examples)
        with torch.autocast(labels.device.type, torch.bfloat16, enabled=self._bf16, cache_enabled=False):
            logits = self._translator.model(**inputs, use_cache=False).logits.flatten(0, 1).float()
        losses = functional.cross_entropy(logits, labels.flatten(), reduction="none", label_smoothing=smoothing)
        return losses.view_as(labels)
