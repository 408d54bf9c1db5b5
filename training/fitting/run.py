"""One run of fine-tuning, which changes a translator's weights in place."""

import threading
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional

from ..devices import supports_bf16
from ..models.translator import Translator
from ..settings import TrainSettings
from .allocator import keep_freed_memory
from .embeddings import Embeddings, SeenEmbeddings, tables_of
from .networks import network_of
from .optimizer import Optimizer, rate_at, rate_scales
from .packing import IGNORED, Batch, Example, pack, split

# Adapters are drawn from the CPU's generator whatever their device, and runs on several GPUs share that.
_SEEDING = threading.Lock()


class Run:
    """Iterate over `steps`, then call `finish`, which leaves a plain model with all that was learned."""

    def __init__(
        self, translator: Translator, batches: Sequence[Sequence[Example]], settings: TrainSettings, seed: int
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
            self.adapted = _add_adapters(self.model, settings.lora_rank) if settings.lora_rank else None
        self.embeddings = self._embeddings()
        weights = {name: weight for name, weight in self.model.named_parameters() if weight.requires_grad}
        scales |= {change: scales.get(table, 1.0) for table, change in self.embeddings.changes.items()}
        self.optimizer = Optimizer(weights, list(self.embeddings.changes.values()), scales)
        self.network = network_of(self.model)(
            self.model, self.embeddings, settings.train_dropout, settings.gradient_checkpointing
        )
        self._checksum = torch.zeros((), device=self.device)

    def steps(self, learning_rate: float) -> Iterator[int]:
        """Train, yielding the number of steps done after each."""
        self.model.train()
        for step, examples in enumerate(self.batches):
            self._find_gradients(examples)
            self.optimizer.step(learning_rate * rate_at(step, len(self.batches), self.settings.warmup))
            yield step + 1

    def diverged(self) -> bool:
        """Whether any loss so far was NaN or infinite. This waits for the device, so don't ask at every step."""
        return not self._checksum.isfinite().item()

    @torch.no_grad()
    def losses(self, examples: Sequence[Example]) -> NDArray[np.float64]:
        """Each example's summed cross-entropy, without dropout or smoothing."""
        training = self.model.training
        self.model.eval()
        sums = []
        for part in split(examples, min(self.micro_batch_tokens, 1024)):
            batch = pack(part, self.device)
            losses = functional.cross_entropy(self._logits(batch), batch.labels, reduction="none").cpu()
            lengths = [len(example.labels) for example in part]
            sums += [each.sum().item() for each in losses[: sum(lengths)].split(lengths)]
        self.model.train(training)
        return np.array(sums)

    def finish(self) -> None:
        self.embeddings.merge()
        if self.adapted is not None:
            self.adapted.merge_and_unload()
        self.model.zero_grad()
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

    def _embeddings(self) -> Embeddings:
        whole = self.settings.train_embeddings == "all"
        for table in tables_of(self.model):
            table.requires_grad_(whole)
        if whole:
            return Embeddings(self.model)
        examples = list({id(example): example for batch in self.batches for example in batch}.values())
        return SeenEmbeddings(self.model, examples, torch.bfloat16 if self.bf16 else torch.float32)

    def _find_gradients(self, examples: Sequence[Example]) -> None:
        """The gradient of the batch's mean loss per token, in as many parts as memory requires."""
        tokens = sum(example.target_tokens for example in examples)
        while True:
            parts = list(split(examples, self.micro_batch_tokens))
            self.optimizer.adam.zero_grad()
            try:
                for part in parts:
                    self._backward(pack(part, self.device), 1 / tokens)
                return
            except torch.OutOfMemoryError:
                if len(parts) == len(examples):
                    raise
            # The retry is outside the handler, where the traceback no longer holds the failed pass's tensors.
            largest = max(sum(len(each.source) + len(each.decoder_input) for each in part) for part in parts)
            self.micro_batch_tokens = min(largest, self.micro_batch_tokens) // 2

    def _backward(self, batch: Batch, weight: float) -> None:
        """Cross-entropy's gradient is the prediction less the target. Autograd takes five passes over it, not two."""
        smoothing, logits = self.settings.label_smoothing or 0.0, self._logits(batch)
        labels, weights = batch.labels.clamp(min=0)[:, None], (batch.labels != IGNORED)[:, None] * weight
        excess = logits.detach().softmax(-1)
        self._checksum += excess.gather(1, labels).sum()
        excess.scatter_add_(1, labels, excess.new_full(labels.shape, smoothing - 1))
        logits.backward(torch.addcmul(weights * -smoothing / excess.shape[1], excess, weights, out=excess))

    def _logits(self, batch: Batch) -> Tensor:
        with torch.autocast(self.device.type, torch.bfloat16, enabled=self.bf16, cache_enabled=False):
            return self.network.logits(batch).float()


def _freeze_unsaved(model: Any) -> None:
    """Marian's sinusoidal positions load as trainable weights, but saving leaves them out."""
    for name, weight in model.named_parameters():
        if name in (model._keys_to_ignore_on_save or ()):
            weight.requires_grad_(False)


def _add_adapters(model: Any, rank: int) -> Any:
    import peft  # Slow to import, and only this needs it.

    layers = [name for name, module in model.named_modules() if isinstance(module, nn.Linear) and name != "lm_head"]
    return peft.get_peft_model(model, peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=layers))
