"""Matrix products, which are most of the cost of decoding. Each takes (rows, inputs), and has fixed weights."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from ....devices import supports_bf16
from ....errors import ModelError

Function = Callable[[Tensor], Tensor]

_TYPICAL_ROWS = 128
_SPARSE_BELOW, _SPARSE_BAND = 0.1, 128
# The operators that torch.compile emits for frozen weights on a CPU. Calling them needs no compiler.
_mkldnn: Any = torch.ops.mkldnn
_onednn: Any = torch.ops.onednn


def product(weight: Tensor, bias: Tensor | None, dtype: torch.dtype, in_place: bool = False) -> Function:
    """`inputs @ weight.T + bias`, computed in `dtype`. With `in_place`, no quicker copy of `weight` is made."""
    if dtype == torch.int8:
        return _quantised(weight, bias)
    weight, bias = weight.to(dtype), None if bias is None else bias.to(dtype)
    if dtype == torch.bfloat16 and weight.is_cpu and not supports_bf16("cpu"):
        # The hardware's arithmetic is a float32 sum of rounded inputs, and this is quicker than torch's emulation.
        wide = product(weight, bias, torch.float32)
        return lambda inputs: wide(inputs.to(dtype)).to(dtype)
    if in_place or not _is_x86(weight):
        return lambda inputs: functional.linear(inputs.to(dtype), weight, bias)
    # torch's own product lays the weights out again at every call, which halves its speed when the rows are few.
    packed = _mkldnn._reorder_linear_weight(weight, _TYPICAL_ROWS)

    def multiply(inputs: Tensor) -> Tensor:
        return _mkldnn._linear_pointwise(_round_rows(inputs.to(dtype)), packed, bias, "none", [], "")[: len(inputs)]

    return multiply


def fuse(*modules: Any, dtype: torch.dtype, in_place: bool = False) -> Function:
    """One product that gives the outputs of several `nn.Linear`s side by side."""
    if in_place:
        parts = [product(weight_of(module), module.bias, dtype, in_place) for module in modules]
        return parts[0] if len(parts) == 1 else lambda inputs: torch.cat([part(inputs) for part in parts], dim=1)
    weights = [weight_of(module) for module in modules]
    bias = None if modules[0].bias is None else torch.cat([module.bias for module in modules])
    return product(torch.cat(weights) if len(weights) > 1 else weights[0], bias, dtype)


def after_activation(module: Any, activation: Function, dtype: torch.dtype, in_place: bool = False) -> Function:
    """The product that ends a feed-forward block."""
    if activation is torch.relu_ and module.weight.is_cpu and dtype != torch.bfloat16:
        return SparseProduct(weight_of(module), module.bias, in_place)
    return fuse(module, dtype=dtype, in_place=in_place)


class SparseProduct:
    """A trained ReLU leaves most inputs at exactly zero, so adding up the weights of the rest is the same sum."""

    def __init__(self, weight: Tensor, bias: Tensor | None, in_place: bool = False) -> None:
        self._weight, self._bias, self._in_place = weight.float(), bias, in_place

    def __call__(self, inputs: Tensor) -> Tensor:
        rows, width = inputs.shape
        values = inputs.numpy().ravel()
        active = values != 0
        if np.count_nonzero(active) > _SPARSE_BELOW * len(values):
            return self._dense(inputs)
        places = np.flatnonzero(active)
        starts = np.searchsorted(places, np.arange(rows) * width)
        # numpy vectorises division, but not the remainder.
        columns, offsets, factors = map(torch.from_numpy, (places - places // width * width, starts, values[places]))
        sums = torch.cat([_sum_rows(band, columns, offsets, factors) for band in self._bands], dim=1)
        return sums if self._bias is None else sums.add_(self._bias)

    @cached_property
    def _dense(self) -> Function:
        return product(self._weight, self._bias, torch.float32, self._in_place)

    @cached_property
    def _bands(self) -> list[Tensor]:
        """The weights by input, for as many outputs at a time as stay in a core's cache."""
        return [band.T.contiguous() for band in self._weight.detach().split(_SPARSE_BAND)]


def mix(weights: Tensor, cache: Tensor) -> Tensor:
    """(rows, heads, 1, n) times the first n lines of a contiguous (rows, heads, lines, size)."""
    rows, heads, lines, size = cache.shape
    used = weights.shape[3]
    if not cache.is_cpu:
        return weights.to(cache.dtype) @ cache[:, :, :used]
    # Reading the cache is all of the cost, and a bag reads it nearly twice as fast as a batched product.
    places, offsets = _first_lines(rows * heads, lines, used)
    return _sum_rows(cache.view(-1, size), places, offsets, weights.reshape(-1).float()).view(rows, heads, 1, size)


@lru_cache(maxsize=32)
def _first_lines(tables: int, lines: int, used: int) -> tuple[Tensor, Tensor]:
    table = torch.arange(tables, dtype=torch.int32)
    return (table[:, None] * lines + torch.arange(used, dtype=torch.int32)).flatten(), table * used


def _sum_rows(table: Tensor, places: Tensor, offsets: Tensor, factors: Tensor) -> Tensor:
    return functional.embedding_bag(places, table, offsets, mode="sum", per_sample_weights=factors)


def weight_of(module: Any) -> Tensor:
    """A linear layer's weight, with what a LoRA adapter in training has added to it."""
    if not hasattr(module, "lora_A") or module.merged or module.disable_adapters:
        return module.weight
    return module.weight + sum(module.get_delta_weight(name) for name in module.active_adapters)


def _quantised(weight: Tensor, bias: Tensor | None) -> Function:
    """One scale for each output's weights and one for each row of inputs, so that rows don't affect each other."""
    if not _is_x86(weight):
        raise ModelError("decode_precision=int8 needs an x86 CPU with AVX2. Set it to auto on this device.")
    # Weights get 7 bits, as AVX2 adds pairs of products in 16.
    scales, zeros = _scales(weight, 63), torch.zeros(len(weight), dtype=torch.int64)
    packed = _onednn.qlinear_prepack((weight / scales).round_().to(torch.int8), [_TYPICAL_ROWS, weight.shape[1]])

    def multiply(inputs: Tensor) -> Tensor:
        steps = _scales(inputs, 127)
        levels = _round_rows((inputs / steps).add_(128.5).to(torch.uint8))
        outputs = _onednn.qlinear_pointwise(
            levels, 1.0, 128, packed, scales[:, 0], zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )[: len(inputs)].mul_(steps)
        return outputs if bias is None else outputs.add_(bias)

    return multiply


def _round_rows(inputs: Tensor) -> Tensor:
    """oneDNN compiles and keeps 0.6 MB of code for each new number of rows, so give it few different ones."""
    spare = -len(inputs) % (6 << (len(inputs) // 192).bit_length())
    return torch.cat([inputs, inputs.new_zeros(spare, inputs.shape[1])]) if spare else inputs


def _scales(rows: Tensor, levels: int) -> Tensor:
    return rows.abs().amax(1, keepdim=True).clamp_(min=1e-12) / levels


def _is_x86(weight: Tensor) -> bool:
    capability = torch.backends.cpu.get_cpu_capability()
    return weight.is_cpu and torch.backends.mkldnn.is_available() and capability.startswith("AVX")
