"""Pieces that start decoding together, with their attention caches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ....decoding.pieces import Piece
from ....neighbours.store import Neighbours
from ...batching import Padded, row_cost
from ...dropout import Dropout, Rates
from ...tokens import STATISTICS, Decoded
from .linear import mix
from .network import Decoder, Encoder, Kind

_GROWTH = 16


@dataclass(frozen=True)
class SpecialTokens:
    """The special tokens around an output."""

    prefix: tuple[int, ...]
    end: int
    pad: int
    end_at_cap: bool


class RunningBatch:
    """Rows at the same output position, with sources of similar length, so attention reads almost no padding."""

    def __init__(
        self,
        pieces: dict[int, Piece],
        encoder: Encoder,
        decoder: Decoder,
        special: SpecialTokens,
        rates: Rates,
        device: torch.device,
    ) -> None:
        rows = list(pieces.values())
        self._indices, self._special, self._stack = list(pieces), special, decoder.stack
        self._neighbours = [piece.neighbours for piece in rows]
        self._row_cost = max(map(row_cost, rows))
        self._caps = np.array([piece.cap for piece in rows])
        self._seeds = np.array([piece.seed for piece in rows], dtype=np.int64)
        self._outputs = np.zeros((len(rows), self._caps.max()), dtype=np.int64)
        self._steps = np.zeros((*self._outputs.shape, STATISTICS), np.float32)
        self._given = np.array([len(piece.start) for piece in rows])
        for row in np.flatnonzero(self._given):
            self._outputs[row, : self._given[row]] = rows[row].start
        self._live = np.arange(len(rows))
        self._position = 0

        batch = Padded(rows, special.pad, device)
        states = encoder(batch, torch.from_numpy(self._seeds).to(device), rates)
        self._padding, self._embeddings = batch.bias, batch.means(states)
        # Both caches are (layers, keys and values, rows, heads, length, size), but see `_source_keys`.
        for layer, project in enumerate(decoder.memory_projections):
            memory = self._stack.split_heads(batch.spread(project(states).to(encoder.memory_dtype)), len(rows), 2)
            if not layer:
                self._source = _allocate((len(decoder.memory_projections), *memory.shape), memory)
            self._source_keys(layer).copy_(memory[0].mT)
            self._source[layer, 1] = memory[1]
        self._past = _allocate(self._source.shape, self._source)

    def __len__(self) -> int:
        return len(self._live)

    @property
    def cost(self) -> int:
        return len(self) * self._row_cost

    def neighbours(self) -> list[Neighbours | None]:
        """Those of each live row."""
        return [self._neighbours[row] for row in self._live.tolist()]

    def inputs(self) -> NDArray[np.int64]:
        """The next step's token, position and seed for each live row, as (3, rows)."""
        prefix, inputs = self._special.prefix, np.empty((3, len(self)), dtype=np.int64)
        forced = self._position < len(prefix)
        inputs[0] = prefix[self._position] if forced else self._outputs[self._live, self._position - len(prefix)]
        inputs[1], inputs[2] = self._position, self._seeds[self._live]
        return inputs

    def attend(self, kind: Kind, layer: int, projected: Tensor, dropout: Dropout) -> Tensor:
        stack, rows, length = self._stack, len(self), self._position + 1
        if kind == "cross":
            scores = mix(projected.view(rows, stack.heads, 1, -1), self._source_keys(layer))
            bias, values = self._padding, self._source[layer, 1]
        else:
            parts, past = stack.split_heads(projected, rows, 3), self._past[layer]
            past[:, :, :, length - 1 : length] = parts[1:]
            scores = parts[0].to(past.dtype) @ past[0, :, :, :length].mT
            bias, values = stack.position_bias(length) if stack.position_bias else None, past[1]
        return mix(stack.attention_weights(scores, bias, dropout), values).view(rows, -1)

    def advance(self, tokens: NDArray[np.int64], statistics: NDArray[np.float32]) -> list[tuple[int, Decoded]]:
        """Takes one step's results, and returns the pieces that it finished."""
        self._position += 1
        count = self._position - len(self._special.prefix) + 1
        finished = []
        if count > 0:
            tokens = np.where(count <= self._given[self._live], self._outputs[self._live, count - 1], tokens)
            capped = self._caps[self._live] == count
            if self._special.end_at_cap:
                tokens = np.where(capped, self._special.end, tokens)
            self._outputs[self._live, count - 1] = tokens
            self._steps[self._live, count - 1] = statistics
            done = capped | (tokens == self._special.end)
            for row in self._live[done]:
                decoded = Decoded(self._outputs[row, :count].tolist(), self._steps[row, :count], self._embeddings[row])
                finished.append((self._indices[row], decoded))
            if finished:
                self._drop(done)
        if len(self) and self._position == self._past.shape[4]:
            self._grow()
        return finished

    def _source_keys(self, layer: int) -> Tensor:
        """These never grow, so they lie as (rows, heads, size, length), which lets a query `mix` them."""
        rows, heads, length, size = self._source.shape[2:]
        return self._source[layer, 0].view(rows, heads, size, length)

    def _drop(self, done: NDArray[np.bool_]) -> None:
        """Moves the last live rows into the gaps, so a piece's cache is copied about once in its life."""
        kept = len(done) - int(done.sum())
        gaps, movers = np.flatnonzero(done[:kept]), kept + np.flatnonzero(~done[kept:])
        self._live[gaps] = self._live[movers]
        self._live = self._live[:kept]
        for cache in (self._padding[None, None], self._source, self._past[..., : self._position, :]):
            _move_rows(cache, gaps.tolist(), movers.tolist())
        self._padding = self._padding[:kept]
        self._source, self._past = self._source[:, :, :kept], self._past[:, :, :kept]

    def _grow(self) -> None:
        """Makes room for more positions, and frees what finished rows held."""
        *outer, length, size = self._past.shape
        longer = _allocate((*outer, length + max(_GROWTH, length // 4), size), self._past)
        longer[..., :length, :] = self._past
        self._past = longer
        if not self._source.is_contiguous():
            self._source = _allocate(self._source.shape, self._source).copy_(self._source)


def _allocate(shape: Sequence[int], like: Tensor) -> Tensor:
    # numpy asks the kernel for huge pages and torch does not, which saves most of a new cache's page faults.
    return torch.from_numpy(np.empty(shape, np.float32)) if like.is_cpu else like.new_empty(shape)


def _move_rows(cache: Tensor, into: list[int], out_of: list[int]) -> None:
    if cache.is_cpu:
        # Indexing by a list would copy one number at a time.
        for gap, mover in zip(into, out_of, strict=True):
            cache[:, :, gap] = cache[:, :, mover]
    elif into:
        cache[:, :, into] = cache[:, :, out_of]


def spans(batches: Sequence[RunningBatch]) -> list[tuple[RunningBatch, slice]]:
    """Where each batch's rows stand in a step that they all share."""
    ends = np.cumsum([len(batch) for batch in batches]).tolist()
    return [(batch, slice(end - len(batch), end)) for batch, end in zip(batches, ends, strict=True)]
