"""The forward pass that every model family shares, without transformers' per-step overhead."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor

from ...batching import Padded
from ...dropout import Dropout, Rates
from .linear import Function
from .vocabulary import Vocabulary

Kind = Literal["self", "cross", "feed"]
Attend = Callable[[Kind, int, Tensor, Dropout], Tensor]
"""Attention for a kind of block in a layer, given that block's projected inputs."""


@dataclass(frozen=True)
class Block:
    """A residual branch: project, then attend or activate, then project back."""

    kind: Kind
    layer: int
    norm: Function
    first: Function
    last: Function


@dataclass(frozen=True)
class Stack:
    """An encoder or a decoder. It works on (tokens, width); only attention knows which tokens belong together."""

    embed: Callable[[Tensor, Tensor], Tensor]
    blocks: list[Block]
    activation: Function
    norm_first: bool
    final_norm: Function
    heads: int
    attention_scale: float
    position_bias: Callable[[int], Tensor] | None = None

    def run(self, tokens: Tensor, positions: Tensor, attend: Attend, dropout: Dropout) -> Tensor:
        return self.finish(self.start(tokens, positions, attend, dropout), attend, dropout)

    def start(self, tokens: Tensor, positions: Tensor, attend: Attend, dropout: Dropout) -> Tensor:
        """Runs all but the last block."""
        hidden = dropout(self.embed(tokens, positions).float(), dropout.rates.hidden)
        for number in range(1, len(self.blocks)):
            hidden = self._run_block(number, hidden, attend, dropout)
        return hidden

    def keys(self, started: Tensor) -> Tensor:
        """The input of the last feed-forward layer, by which neighbours are found."""
        return self.blocks[-1].norm(started) if self.norm_first else started

    def finish(self, started: Tensor, attend: Attend, dropout: Dropout) -> Tensor:
        """Overwrites `started`."""
        hidden = self._run_block(len(self.blocks), started, attend, dropout)
        return dropout.at(1)(self.final_norm(hidden), dropout.rates.output)

    def _run_block(self, number: int, hidden: Tensor, attend: Attend, dropout: Dropout) -> Tensor:
        block, inner, rates = self.blocks[number - 1], dropout.at(2 * number), dropout.rates
        branch = block.first(block.norm(hidden) if self.norm_first else hidden)
        if block.kind == "feed":
            branch = inner(self.activation(branch), rates.activation)
        else:
            branch = attend(block.kind, block.layer, branch, inner)
        hidden += dropout.at(2 * number + 1)(block.last(branch), rates.hidden)
        return hidden if self.norm_first else block.norm(hidden)

    def attention_weights(self, scores: Tensor, bias: Tensor | None, dropout: Dropout) -> Tensor:
        """From the products of queries and keys, as (rows, heads, queries, keys)."""
        scores = scores.float()
        if self.attention_scale != 1:
            scores *= self.attention_scale
        if bias is not None:
            scores += bias
        return dropout.attention(scores.softmax(-1))

    def split_heads(self, projected: Tensor, rows: int, parts: int) -> Tensor:
        """(tokens, parts * width) as (parts, rows, heads, length, size)."""
        return projected.view(rows, len(projected) // rows, parts, self.heads, -1).permute(2, 0, 3, 1, 4)


@dataclass(frozen=True)
class Encoder:
    stack: Stack
    memory_dtype: torch.dtype

    def __call__(self, batch: Padded, seeds: Tensor, rates: Rates) -> Tensor:
        """The last layer, as (real tokens, width). Only attention sees the padding."""
        stack, (rows, length) = self.stack, batch.real.shape
        bias = batch.bias + stack.position_bias(length) if stack.position_bias else batch.bias

        def attend(kind: Kind, layer: int, projected: Tensor, dropout: Dropout) -> Tensor:
            queries, keys, values = stack.split_heads(batch.spread(projected.to(self.memory_dtype)), rows, 3)
            weights = stack.attention_weights(queries @ keys.mT, bias, dropout.rows(batch.origins))
            mixed = (weights.to(values.dtype) @ values).transpose(1, 2)
            return mixed.reshape(rows * length, -1).index_select(0, batch.places)

        positions = batch.places % length
        # Negative positions keep the encoder's masks apart from the decoder's.
        dropout = Dropout.of(rates, seeds[batch.places // length], -1 - positions)
        return stack.run(batch.tokens.flatten()[batch.places], positions, attend, dropout)


@dataclass(frozen=True)
class Decoder:
    stack: Stack
    memory_projections: list[Function]
    vocabulary: Vocabulary
