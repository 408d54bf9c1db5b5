"""Dropout for decoder-only models, most of which have none of their own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from torch import nn
from torch.nn import functional

from ...fitting.adapters import linear_layers


@contextmanager
def dropout_in_blocks(model: Any, rate: float) -> Iterator[None]:
    """Drop from the input of each block's last linear layer, which in most models ends the feed-forward part."""
    blocks = max((each for each in model.get_decoder().modules() if isinstance(each, nn.ModuleList)), key=len)
    with ExitStack() as hooks:
        for block in blocks:
            own = [layer for name, layer in linear_layers(block).items() if "lora_" not in name]
            hooks.enter_context(own[-1].register_forward_pre_hook(lambda _, given: functional.dropout(given[0], rate)))
        yield
