"""Matrix products, which are most of the cost of decoding."""

from typing import Any

import torch
from torch import Tensor

_TYPICAL_ROWS = 128


class Linear:
    """`inputs @ weight.T + bias`, over weights that stay the same for many calls.

    On an x86 CPU the weights are laid out for oneDNN once. torch's own product repacks them at every call, which
    halves its speed when the rows are few.
    """

    def __init__(self, weight: Tensor, bias: Tensor | None, dtype: torch.dtype) -> None:
        self._dtype = dtype
        self._weight = weight.to(dtype)
        self._bias = None if bias is None else bias.to(dtype)
        self._packed = weight.is_cpu and _can_pack(dtype)
        if self._packed:
            self._weight = _onednn._reorder_linear_weight(self._weight, _TYPICAL_ROWS)

    def __call__(self, inputs: Tensor) -> Tensor:
        inputs = inputs.to(self._dtype)
        if self._packed:
            return _onednn._linear_pointwise(inputs, self._weight, self._bias, "none", [], "")
        return torch.nn.functional.linear(inputs, self._weight, self._bias)


def fuse(*modules: Any, dtype: torch.dtype) -> Linear:
    """One product that gives the outputs of several `nn.Linear`s side by side."""
    weights = [weight_of(module) for module in modules]
    bias = None if modules[0].bias is None else torch.cat([module.bias for module in modules])
    return Linear(torch.cat(weights) if len(weights) > 1 else weights[0], bias, dtype)


def weight_of(module: Any) -> Tensor:
    """A linear layer's weight, with what a LoRA adapter in training has added to it."""
    if not hasattr(module, "lora_A") or module.merged or module.disable_adapters:
        return module.weight
    return module.weight + sum(module.get_delta_weight(name) for name in module.active_adapters)


# The operators that torch.compile emits for frozen weights on a CPU. Calling them needs no compiler.
_onednn: Any = torch.ops.mkldnn


def _can_pack(dtype: torch.dtype) -> bool:
    if not torch.backends.mkldnn.is_available() or not torch.backends.cpu.get_cpu_capability().startswith("AVX"):
        return False
    return dtype == torch.float32 or _onednn._is_mkldnn_bf16_supported()
