"""Temporary changes to how a transformers model runs. Each is undone on leaving its block."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import torch


@contextmanager
def attributes_set(changes: Iterable[tuple[Any, str, Any]]) -> Iterator[None]:
    """Each change is an object, the name of its attribute, and the value to give that."""
    saved = [(owner, name, value, getattr(owner, name)) for owner, name, value in changes]
    try:
        for owner, name, value, _ in saved:
            setattr(owner, name, value)
        yield
    finally:
        for owner, name, _, before in saved:
            setattr(owner, name, before)


@contextmanager
def inference(model: Any, bf16: bool = False) -> Iterator[None]:
    """Run the model without dropout or gradients, even in the middle of training, and keep the random state."""
    # Some models draw a number for LayerDrop from the CPU's generator, whether or not they are training.
    with (
        attributes_set((module, "training", False) for module in model.modules()),
        torch.random.fork_rng(devices=[]),
        torch.no_grad(),
        torch.autocast(model.device.type, torch.bfloat16, enabled=bf16),
    ):
        yield
