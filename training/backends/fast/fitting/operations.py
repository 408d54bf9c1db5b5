"""Attention over packed tokens, and a dropout that is quick on the CPU."""

import torch
from torch import Tensor
from torch.nn import functional

from .packing import Side


def dropout(values: Tensor, rate: float) -> Tensor:
    if not rate or values.device.type != "cpu":
        return functional.dropout(values, rate) if rate else values
    # torch's own takes a draw of its serial generator for each element. One 64-bit draw serves four here.
    draws = torch.empty((values.numel() + 3) // 4, dtype=torch.int64).random_(-(2**63), None)
    noise = draws.view(torch.int16)[: values.numel()].view(values.shape)
    keep = noise.to(torch.float32).ge_(round(rate * 2**16) - 2**15).to(values.dtype)
    return values * keep * (1 / (1 - rate))


def key_mask(keys: Side, *, causal: bool = False) -> Tensor:
    """What to add to attention scores of shape (sentences, heads, queries, keys)."""
    allowed = keys.filled[:, None, None, :]
    if causal:
        width = allowed.shape[-1]
        allowed = allowed & torch.ones(width, width, dtype=torch.bool, device=allowed.device).tril()
    return torch.where(allowed, 0.0, -torch.inf)


def attend(
    query: Tensor,
    key: Tensor,
    value: Tensor,
    queries: Side,
    keys: Side,
    bias: Tensor,
    *,
    heads: int,
    scale: float,
    rate: float,
) -> Tensor:
    """Multi-head attention within each sentence. The inputs and the result are (tokens, features)."""

    def by_sentence(flat: Tensor, side: Side) -> Tensor:
        return flat.index_select(0, side.grid.flatten()).view(*side.grid.shape, heads, -1).transpose(1, 2)

    attention = fused_attention if query.is_cuda else plain_attention
    mixed = attention(by_sentence(query, queries), by_sentence(key, keys), by_sentence(value, keys), bias, scale, rate)
    return mixed.transpose(1, 2).reshape(queries.grid.numel(), -1).index_select(0, queries.cells)


def fused_attention(query: Tensor, key: Tensor, value: Tensor, bias: Tensor, scale: float, rate: float) -> Tensor:
    return functional.scaled_dot_product_attention(query, key, value, bias.to(query.dtype), rate, scale=scale)


def plain_attention(query: Tensor, key: Tensor, value: Tensor, bias: Tensor, scale: float, rate: float) -> Tensor:
    # These products are small and of ever new shapes, and on a CPU each bfloat16 shape would compile a kernel.
    with torch.autocast(query.device.type, enabled=False):
        scores = query.float() @ key.float().transpose(2, 3)
        return dropout(torch.add(bias, scores, alpha=scale).softmax(-1), rate) @ value.float()
