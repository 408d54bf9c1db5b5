"""A ReLU feed-forward block that skips the zeros, for float32 on a CPU.

A trained ReLU leaves all but a few in a hundred of its outputs at exactly zero. Five of the block's six products,
forward and backward, then need only the weights of the others, and give the same sums.
"""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from .operations import dropout

_SPARSE_BELOW = 0.15


class ReluBlocks:
    def __init__(self, outer: list[nn.Linear]) -> None:
        """`outer` has each block's second layer. Until `finish`, its weights are stored input by input."""
        self._outer = outer
        for layer in outer:
            layer.weight.data = layer.weight.data.T.contiguous().T

    def __bool__(self) -> bool:
        return bool(self._outer)

    def __call__(self, hidden: Tensor, first: nn.Linear, second: nn.Linear, rate: float) -> Tensor:
        """`second(dropout(relu(first(hidden))))`."""
        with torch.no_grad():
            inner = first(hidden).numpy()
        places = np.flatnonzero(inner > 0)
        if len(places) > _SPARSE_BELOW * inner.size:
            return second(dropout(functional.relu(first(hidden)), rate))
        active = _Active(places, *inner.shape)
        values: Any = _Gather.apply(hidden, first.weight, first.bias, torch.from_numpy(inner.ravel()[places]), active)
        outputs: Any = _Spread.apply(dropout(values, rate), second.weight.T, active)
        return outputs if second.bias is None else outputs + second.bias

    def finish(self) -> None:
        for layer in self._outer:
            layer.weight.data = layer.weight.data.contiguous()


class _Active:
    """The places of a (tokens, units) matrix that are not zero."""

    def __init__(self, places: np.ndarray, tokens: int, units: int) -> None:
        rows = places // units
        columns = places - rows * units
        # numpy sorts 16-bit numbers by radix, in linear time.
        order = np.argsort(columns.astype(np.min_scalar_type(units)), kind="stable")
        self.rows, self.columns, self._order = map(torch.from_numpy, (rows, columns, order))
        self.row_starts = torch.from_numpy(np.searchsorted(rows, np.arange(tokens)))
        self._column_starts = torch.from_numpy(np.searchsorted(columns[order], np.arange(units)))

    def times(self, values: Tensor, by_unit: Tensor) -> Tensor:
        return functional.embedding_bag(self.columns, by_unit, self.row_starts, mode="sum", per_sample_weights=values)

    def transposed_times(self, values: Tensor, by_token: Tensor) -> Tensor:
        rows, values = self.rows[self._order], values[self._order]
        return functional.embedding_bag(rows, by_token, self._column_starts, mode="sum", per_sample_weights=values)


class _Gather(torch.autograd.Function):
    """The first layer's outputs at the active places. They are known already, so this only supplies the gradients."""

    @staticmethod
    def forward(
        ctx: Any, hidden: Tensor, weight: Tensor, bias: Tensor | None, values: Tensor, active: _Active
    ) -> Tensor:
        ctx.save_for_backward(hidden, weight)
        ctx.active = active
        return values.clone()

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        [gradient], active = gradients, ctx.active
        hidden, weight = (each.detach() for each in ctx.saved_tensors)
        of_bias = torch.bincount(active.columns, gradient, len(weight)).float() if ctx.needs_input_grad[2] else None
        return active.times(gradient, weight), active.transposed_times(gradient, hidden), of_bias, None, None


class _Spread(torch.autograd.Function):
    """The second layer's product, from the values at the active places."""

    @staticmethod
    def forward(ctx: Any, values: Tensor, by_unit: Tensor, active: _Active) -> Tensor:
        ctx.save_for_backward(values, by_unit)
        ctx.active = active
        return active.times(values.detach(), by_unit.detach())

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        gradient, active = gradients[0].contiguous(), ctx.active
        values, by_unit = (each.detach() for each in ctx.saved_tensors)
        of_values = torch.ops.aten._embedding_bag_per_sample_weights_backward(
            gradient, by_unit, active.columns, active.row_starts, active.rows, 0
        )
        return of_values, active.transposed_times(values, gradient), None
