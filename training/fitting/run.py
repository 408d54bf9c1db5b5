"""One run of fine-tuning, which changes a translator's weights in place."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Protocol, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..devices import is_out_of_memory, supports_bf16
from ..models.embedding_rows import embedding_modules
from ..models.translator import Translator
from ..settings import TrainSettings
from .adapters import adapter_rank, add_adapters, usual_rate
from .allocator import keep_freed_memory
from .examples import Example, split
from .optimizer import Optimizer, rate_at, rate_scales

# Adapters are drawn from the CPU's generator whatever their device, and runs on several GPUs share that.
_SEEDING = threading.Lock()
_STEPS_BETWEEN_NAN_CHECKS = 10

Parts = Sequence[Sequence[Example]]
Result = TypeVar("Result")


class Loss(Protocol):
    """The forward and backward pass of a run, which a back end supplies."""

    @property
    def seen_embeddings(self) -> Mapping[Tensor, Tensor]:
        """With `train_embeddings=seen`, the tensor that the optimizer trains for each embedding table."""
        ...

    def backward(self, examples: Sequence[Example], weight: float) -> Tensor:
        """Add the gradient of `weight` times the summed, smoothed loss. The result is finite if that loss was."""
        ...

    def by_example(self, examples: Sequence[Example]) -> list[float]:
        """Each example's summed cross-entropy, without smoothing."""
        ...

    def merged(self) -> AbstractContextManager[None]:
        """Within this block the model holds all that has been learned so far."""
        ...

    def finish(self) -> None:
        """Leave all that was learned in the model."""
        ...


NewLoss = Callable[[Translator, Sequence[Example], TrainSettings, bool], Loss]
"""Takes the model, all of the run's examples, its settings, and whether to compute in bfloat16."""


class Run:
    """Iterate over `steps`, then call `finish`, which leaves a plain model with all that was learned."""

    def __init__(
        self,
        translator: Translator,
        batches: Sequence[Sequence[Example]],
        settings: TrainSettings,
        seed: int,
        new_loss: NewLoss,
    ) -> None:
        """`seed` fixes dropout and the adapters' first weights. The order is that of `batches`."""
        keep_freed_memory()
        self.batches, self.settings = batches, settings
        self.model: Any = translator.model
        self.device = torch.device(translator.device)
        self.micro_batch_tokens = settings.micro_batch_tokens
        precision = settings.train_precision
        self.bf16 = precision == "bfloat16" or (precision == "auto" and supports_bf16(self.device))
        scales = rate_scales(self.model) if settings.scale_rates else {}
        _freeze_unsaved(self.model)
        self._trainable = [weight for weight in self.model.parameters() if weight.requires_grad]
        with _SEEDING:
            torch.default_generator.manual_seed(seed)
            self._seed_device(seed)
            rank = adapter_rank(translator, settings)
            self.adapted = add_adapters(self.model, rank) if rank else None
        # Beside adapters, whose rate may be far higher, the embeddings keep the rate that suits the family.
        share = translator.family.learning_rate / usual_rate(translator, settings)
        for table in {module.weight for module in embedding_modules(self.model)}:
            table.requires_grad_(settings.train_embeddings == "all")
            scales[table] = share * scales.get(table, 1.0)
        weights = {name: weight for name, weight in self.model.named_parameters() if weight.requires_grad}
        examples = list({id(example): example for batch in batches for example in batch}.values())
        self.loss = new_loss(translator, examples, settings, self.bf16)
        scales |= {trained: scales.get(table, 1.0) for table, trained in self.loss.seen_embeddings.items()}
        self.optimizer = Optimizer(weights, list(self.loss.seen_embeddings.values()), scales)
        self._checksum = torch.zeros((), device=self.device)

    def steps(self, learning_rate: float, falls: bool = True) -> Iterator[int]:
        """Train, yielding the number of steps done after each. A run that diverges ends early.

        The rate `falls` to zero, or stays at its peak.
        """
        self.model.train()
        for step, examples in enumerate(self.batches):
            self._find_gradients(examples)
            self.optimizer.step(learning_rate * rate_at(step, len(self.batches), self.settings.warmup, falls))
            yield step + 1
            if (step + 1) % _STEPS_BETWEEN_NAN_CHECKS == 0 and self.diverged():
                return

    def diverged(self) -> bool:
        """Whether any loss so far was NaN or infinite. This waits for the device, so don't ask at every step."""
        return not self._checksum.isfinite().item()

    @torch.no_grad()
    def losses(self, examples: Sequence[Example]) -> NDArray[np.float64]:
        """Each example's summed cross-entropy, without dropout or smoothing."""
        training = self.model.training
        self.model.eval()
        sums = self._in_parts(lambda parts: [x for part in parts for x in self.loss.by_example(part)], examples, 1024)
        self.model.train(training)
        return np.array(sums)

    def finish(self) -> None:
        self.loss.finish()
        if self.adapted is not None:
            self.adapted.merge_and_unload()
        self.optimizer.zero_grad()
        self.optimizer.adam.state.clear()
        self.model.eval()
        for weight in self._trainable:
            weight.requires_grad_(True)

    def _seed_device(self, seed: int) -> None:
        if self.device.type == "cuda":
            with torch.cuda.device(self.device):
                torch.cuda.manual_seed(seed)
        elif self.device.type == "mps":
            torch.mps.manual_seed(seed)

    def _find_gradients(self, examples: Sequence[Example]) -> None:
        """The gradient of the batch's mean loss per token."""
        tokens = sum(example.target_tokens for example in examples)

        def accumulate(parts: Parts) -> None:
            self.optimizer.zero_grad()
            for part in parts:
                self._checksum += self.loss.backward(part, 1 / tokens)

        self._in_parts(accumulate, examples, self.micro_batch_tokens)

    def _in_parts(self, work: Callable[[Parts], Result], examples: Sequence[Example], most_tokens: int) -> Result:
        """Do `work` on the examples in as many parts as memory requires."""
        while True:
            parts = list(split(examples, min(most_tokens, self.micro_batch_tokens)))
            try:
                return work(parts)
            except Exception as error:
                if not is_out_of_memory(error) or len(parts) == len(examples):
                    raise
            # The retry is outside the handler, where the traceback no longer holds the failed pass's tensors.
            largest = max(sum(len(each.source) + len(each.decoder_input) for each in part) for part in parts)
            self.micro_batch_tokens = min(largest, self.micro_batch_tokens) // 2


def _freeze_unsaved(model: Any) -> None:
    """Marian's sinusoidal positions load as trainable weights, but saving leaves them out."""
    for name, weight in model.named_parameters():
        if name in (model._keys_to_ignore_on_save or ()):
            weight.requires_grad_(False)
