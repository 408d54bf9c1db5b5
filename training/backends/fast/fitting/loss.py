"""The fast back end's `Loss`."""

from collections.abc import Sequence
from contextlib import AbstractContextManager

import torch
from torch import Tensor
from torch.nn import functional

from ....fitting.adapters import adapter_rank
from ....fitting.examples import IGNORED, Example
from ....models.translator import Translator
from ....settings import TrainSettings
from .embeddings import Embeddings, SeenEmbeddings
from .networks import network_of
from .packing import Batch, pack


class FastLoss:
    def __init__(
        self, translator: Translator, examples: Sequence[Example], settings: TrainSettings, bf16: bool
    ) -> None:
        model, self._device, self._bf16 = translator.model, translator.device, bf16
        self._smoothing = settings.label_smoothing or 0.0
        if settings.train_embeddings == "all":
            self._embeddings = Embeddings(model)
        else:
            self._embeddings = SeenEmbeddings(model, examples, torch.bfloat16 if bf16 else torch.float32)
        self.seen_embeddings = self._embeddings.changes
        sparse = self._device.type == "cpu" and not bf16 and not adapter_rank(translator, settings)
        self._network = network_of(model)(
            model, self._embeddings, settings.train_dropout, settings.gradient_checkpointing, sparse
        )

    def backward(self, examples: Sequence[Example], weight: float) -> Tensor:
        """Cross-entropy's gradient is the prediction less the target. That takes two passes, and autograd five."""
        batch = pack(examples, self._device)
        smoothing, logits = self._smoothing, self.logits(batch)
        labels, weights = batch.labels.clamp(min=0)[:, None], (batch.labels != IGNORED)[:, None] * weight
        excess = logits.detach().softmax(-1)
        checksum = excess.gather(1, labels).sum()
        excess.scatter_add_(1, labels, excess.new_full(labels.shape, smoothing - 1))
        logits.backward(torch.addcmul(weights * -smoothing / excess.shape[1], excess, weights, out=excess))
        return checksum

    def by_example(self, examples: Sequence[Example]) -> list[float]:
        batch, lengths = pack(examples, self._device), [len(example.labels) for example in examples]
        losses = functional.cross_entropy(self.logits(batch), batch.labels, reduction="none").cpu()
        return [each.sum().item() for each in losses[: sum(lengths)].split(lengths)]

    def merged(self) -> AbstractContextManager[None]:
        return self._embeddings.merged()

    def finish(self) -> None:
        self._embeddings.merge()
        self._network.relu_blocks.finish()

    def logits(self, batch: Batch) -> Tensor:
        with torch.autocast(self._device.type, torch.bfloat16, enabled=self._bf16, cache_enabled=False):
            return self._network.logits(batch).float()
