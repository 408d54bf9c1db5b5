"""Dropout in any transformers model: its rate, and masks that follow each row's own seed."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.overrides import TorchFunctionMode
from transformers import PreTrainedModel

from ..dropout import USUAL_RATE, WIDEST, Dropout, Rates
from ..modes import attributes_set


def dropout_at(model: Any, rate: float | None) -> AbstractContextManager[None]:
    """Set the model's main dropout rate, unless `rate` is None. LayerDrop is off, as it is in the fast back end."""
    changes = [(module, "layerdrop", 0.0) for module in model.modules() if hasattr(module, "layerdrop")]
    if rate is not None:
        changes += [(module, name, rate) for module, name in _main_rates(model)]
    return attributes_set(changes)


@contextmanager
def dropout_on(model: Any, rate: float | None) -> Iterator[None]:
    """Apply dropout as in training: at `rate`, or else the model's own, or else the usual one."""
    if rate is None and not any(getattr(module, name) for module, name in _main_rates(model)):
        rate = USUAL_RATE
    with ExitStack() as stack:
        stack.enter_context(dropout_at(model, rate))
        stack.enter_context(attributes_set((module, "training", True) for module in model.modules()))
        # Fused attention draws its own masks, and a checkpointed layer in training keeps no cache.
        parts = [module for module in model.modules() if isinstance(module, PreTrainedModel)]
        stack.enter_context(attributes_set((part.config, "_attn_implementation", "eager") for part in parts))
        layers = [module for module in model.modules() if hasattr(module, "gradient_checkpointing")]
        stack.enter_context(attributes_set((layer, "gradient_checkpointing", False) for layer in layers))
        yield


def _main_rates(model: Any) -> Iterator[tuple[nn.Module, str]]:
    """The modules that hold the main rate, each with the name of its attribute."""
    attention_has_its_own = hasattr(model.config, "attention_dropout")
    for module in model.modules():
        if isinstance(module, nn.Dropout):
            yield module, "p"
        elif isinstance(getattr(module, "dropout", None), int | float) and not (
            attention_has_its_own and "Attention" in type(module).__name__
        ):
            yield module, "dropout"


class SeededMasks(TorchFunctionMode):
    """For one forward pass, gives each row dropout masks that depend on its seed and not on the rest of the batch.

    A tensor that is not laid out by row, as in a mixture of experts, gets masks from the first row's seed.
    """

    def __init__(self, seeds: Tensor, first_position: int) -> None:
        super().__init__()
        self._seeds, self._first_position, self._calls = seeds, first_position, 0

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: tuple[Any, ...] = (), kwargs: dict[str, Any] | None = None
    ) -> Any:
        return (self._dropout if func is functional.dropout else func)(*args, **kwargs or {})

    def _dropout(self, values: Tensor, p: float = 0.5, training: bool = True, inplace: bool = False) -> Tensor:
        if not p or not training:
            return values
        self._calls += 1
        lines = values.reshape(-1, values.shape[-1])
        by_row = values.dim() in (3, 4) and len(values) == len(self._seeds) and values[0, ..., 0, :].numel() <= WIDEST
        masks = self._masks(self._seeds, values.shape[-2], p) if by_row else self._masks(self._seeds[:1], len(lines), p)
        dropped = masks.attention(values) if by_row and values.dim() == 4 else masks(lines, p).view(values.shape)
        return dropped.to(values.dtype)

    def _masks(self, seeds: Tensor, length: int, rate: float) -> Dropout:
        positions = self._first_position + torch.arange(length, device=seeds.device)
        rates = Rates(hidden=rate, attention=rate)
        return Dropout.of(rates, seeds.repeat_interleave(length), positions.repeat(len(seeds))).at(self._calls)
