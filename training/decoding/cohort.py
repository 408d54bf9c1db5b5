"""Pieces that start decoding together, with their attention caches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from .batching import pad, padding_bias, row_cost
from .dropout import Dropout, Rates
from .network import Decoder, Encoder, Kind
from .pieces import Piece

_GROWTH = 16


@dataclass(frozen=True)
class Decoded:
    tokens: list[int]
    """What followed the decoder's prefix, with the end token."""
    sums: NDArray[np.float64]
    """Of p1, p1 - p2 and entropy, over those tokens."""
    embedding: NDArray[np.float32]


@dataclass(frozen=True)
class Framing:
    """The special tokens around an output."""

    prefix: tuple[int, ...]
    end: int
    pad: int
    end_at_cap: bool


def mean_states(states: Tensor, real: Tensor) -> NDArray[np.float32]:
    """The masked mean of the encoder's last layer."""
    weights = real / real.sum(1, keepdim=True)
    return (weights[:, None] @ states.view(*real.shape, -1))[:, 0].cpu().numpy()


class Cohort:
    """Its rows share one position and have sources of like length, so attention reads almost no padding."""

    def __init__(
        self,
        pieces: dict[int, Piece],
        encoder: Encoder,
        decoder: Decoder,
        framing: Framing,
        rates: Rates,
        device: torch.device,
    ) -> None:
        rows = list(pieces.values())
        self._indices, self._framing, self._stack = list(pieces), framing, decoder.stack
        self._row_cost = max(map(row_cost, rows))
        self._caps = np.array([piece.cap for piece in rows])
        self._seeds = np.array([piece.seed for piece in rows], dtype=np.int64)
        self._outputs = np.zeros((len(rows), self._caps.max()), dtype=np.int64)
        self._sums = np.zeros((len(rows), 3))
        self._live = np.arange(len(rows))
        self._position = 0

        tokens, real = pad(rows, framing.pad, device)
        self._padding = padding_bias(real)
        states = encoder(tokens, self._padding, torch.from_numpy(self._seeds).to(device), rates)
        self._embeddings = mean_states(states, real)
        # For each layer, keys and values as (2, rows, heads, length, size).
        self._source = [
            self._stack.split_heads(project(states).to(encoder.memory_dtype), len(rows), 2).contiguous()
            for project in decoder.memory_projections
        ]
        self._past = [memory.new_empty(memory.shape) for memory in self._source]

    def __len__(self) -> int:
        return len(self._live)

    @property
    def cost(self) -> int:
        return len(self) * self._row_cost

    def inputs(self) -> NDArray[np.int64]:
        """The next step's token, position and seed for each live row, as (3, rows)."""
        prefix, inputs = self._framing.prefix, np.empty((3, len(self)), dtype=np.int64)
        forced = self._position < len(prefix)
        inputs[0] = prefix[self._position] if forced else self._outputs[self._live, self._position - len(prefix)]
        inputs[1], inputs[2] = self._position, self._seeds[self._live]
        return inputs

    def attend(self, kind: Kind, layer: int, projected: Tensor, dropout: Dropout) -> Tensor:
        stack, rows, length = self._stack, len(self), self._position + 1
        if kind == "cross":
            queries = projected.view(rows, stack.heads, 1, -1)
            return stack.attention(queries, self._source[layer], self._padding, dropout)
        parts = stack.split_heads(projected, rows, 3)
        past = self._past[layer]
        past[:, :, :, length - 1 : length] = parts[1:]
        bias = stack.position_bias(length) if stack.position_bias else None
        return stack.attention(parts[0], past[:, :, :, :length], bias, dropout)

    def advance(self, tokens: NDArray[np.int64], statistics: NDArray[np.float32]) -> list[tuple[int, Decoded]]:
        """Takes one step's results, and gives up the pieces that it finished."""
        self._position += 1
        count = self._position - len(self._framing.prefix) + 1
        finished = []
        if count > 0:
            capped = self._caps[self._live] == count
            if self._framing.end_at_cap:
                tokens = np.where(capped, self._framing.end, tokens)
            self._outputs[self._live, count - 1] = tokens
            self._sums[self._live] += statistics
            done = capped | (tokens == self._framing.end)
            for row in self._live[done]:
                decoded = Decoded(self._outputs[row, :count].tolist(), self._sums[row], self._embeddings[row])
                finished.append((self._indices[row], decoded))
            if finished:
                self._drop(done)
        if len(self) and self._position == self._past[0].shape[3]:
            self._grow()
        return finished

    def _drop(self, done: NDArray[np.bool_]) -> None:
        """Moves the last live rows into the gaps, so a piece's cache is copied about once in its life."""
        kept = len(done) - int(done.sum())
        gaps, movers = np.flatnonzero(done[:kept]), kept + np.flatnonzero(~done[kept:])
        self._live[gaps] = self._live[movers]
        self._live = self._live[:kept]
        into, out_of = torch.from_numpy(np.stack([gaps, movers])).to(self._padding.device)
        self._padding[into] = self._padding[out_of]
        self._padding = self._padding[:kept]
        for caches in (self._source, self._past):
            for layer, cache in enumerate(caches):
                if len(gaps):
                    cache.index_copy_(1, into, cache.index_select(1, out_of))
                caches[layer] = cache[:, :kept]

    def _grow(self) -> None:
        """Makes room for more positions, and frees what finished rows held."""
        for layer, past in enumerate(self._past):
            _, rows, heads, length, size = past.shape
            self._past[layer] = past.new_empty(2, rows, heads, length + max(_GROWTH, length // 4), size)
            self._past[layer][:, :, :, :length] = past
            self._source[layer] = self._source[layer].contiguous()


def spans(cohorts: Sequence[Cohort]) -> list[tuple[Cohort, slice]]:
    """Where each cohort's rows stand in a step that they all share."""
    ends = np.cumsum([len(cohort) for cohort in cohorts]).tolist()
    return [(cohort, slice(end - len(cohort), end)) for cohort, end in zip(cohorts, ends, strict=True)]
