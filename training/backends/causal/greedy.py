"""Greedy decoding of a decoder-only model.

All rows of a batch stand at the same position. A row with a longer prompt goes on reading it while the others write.
So there is no padding and no mask, and every architecture gives what it would give for the row alone.
"""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from typing import Any, cast

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import Cache

from ...decoding.pieces import Piece
from ...decoding.settings import DecodeSettings
from ...fitting.examples import Example
from ...models.causal import CausalTranslator
from ...neighbours.votes import choose, unit_length, vote
from ..batched_decoder import BatchedDecoder
from ..batching import backing_off, batches, decoding_dtype, example_batches, token_budget
from ..dropout import USUAL_RATE
from ..generic.dropout import SeededMasks
from ..generic.greedy import next_token_statistics
from ..generic.keys import KeyReader, reading_keys
from ..modes import inference
from ..tokens import Decoded
from .dropout import dropout_in_blocks
from .forward import Pass, between, forward, only_attends, opening_cache, padded, padded_examples, shared_length


@dataclass
class _Row:
    piece: Piece
    tokens: list[int]
    """The whole prompt, and then what has been written."""
    state_sum: Any = 0
    steps: list[NDArray[np.float32]] = field(default_factory=list)
    has_ended: bool = False


class CausalDecoder(BatchedDecoder):
    """A `GreedyDecoder` that reads the model's present weights.

    A text's embedding is the mean of the last layer from the end of the prompt's opening to the end of its source.
    """

    def __init__(self, translator: CausalTranslator, settings: DecodeSettings) -> None:
        self._translator, self._model, self._settings = translator, translator.model, settings
        self._device = translator.device
        self._bf16 = decoding_dtype(settings.decode_precision, self._device) == torch.bfloat16
        self._budget = token_budget(settings.decode_batch_tokens, translator.model)
        # Some recurrent layers can go on from a cache only one token at a time.
        self._resumes_in_bulk = only_attends(self._model)

    def decode(self, pieces: Sequence[Piece], dropout: bool = False) -> Iterator[tuple[int, Decoded]]:
        return backing_off(partial(self._decode, pieces, dropout), len(pieces), self._budget)

    def _logits(self, examples: Sequence[Example], indices: list[int], budget: int) -> Iterator[tuple[int, Tensor]]:
        for batch in example_batches(examples, indices, budget // 8):
            own = [examples[index] for index in batch]
            with inference(self._model, self._bf16):
                logits = self._read(*padded_examples(self._translator, own), [one.source for one in own]).logits
            yield from zip(batch, logits.float().split([len(one.decoder_input) for one in own]), strict=True)

    def _keys(
        self, examples: Sequence[Example], indices: list[int], budget: int
    ) -> Iterator[tuple[int, NDArray[np.float32]]]:
        for batch in example_batches(examples, indices, budget // 2):
            own = [examples[index] for index in batch]
            tokens, wanted = padded_examples(self._translator, own)
            with inference(self._model, self._bf16), reading_keys(self._model) as reader:
                self._read(tokens, torch.zeros_like(wanted), [one.source for one in own])
            for index, keys, places in zip(batch, reader.latest, wanted, strict=True):
                yield index, unit_length(keys[places[-len(keys) :]])

    def _embed(
        self, pieces: Sequence[Piece], indices: list[int], budget: int
    ) -> Iterator[tuple[int, NDArray[np.float32]]]:
        for batch in batches(pieces, indices, budget):
            sources = [pieces[index].tokens for index in batch]
            own = between([len(self._translator.opening)] * len(batch), list(map(len, sources)), self._device)
            with inference(self._model, self._bf16):
                states = self._read(padded(self._translator, sources), torch.zeros_like(own), sources).states
            sums = (states.float() * own[:, -states.shape[1] :, None]).sum(1)
            yield from zip(batch, (sums / own.sum(1, keepdim=True)).cpu().numpy(), strict=True)

    def _read(self, tokens: Tensor, wanted: Tensor, sources: Sequence[list[int]]) -> Pass:
        """One pass over whole rows. Its states may leave out the prompt's opening."""
        start, cache = self._opening(sources)
        return forward(self._model, tokens[:, start:], wanted[:, start:], cache=cache, use_cache=cache is not None)

    def _opening(self, sources: Sequence[list[int]]) -> tuple[int, Any]:
        """How many tokens have been read for all rows, and their cache."""
        length = shared_length(self._translator, sources) if self._resumes_in_bulk else 0
        return length, opening_cache(self._translator, len(sources)) if length else None

    def _decode(
        self, pieces: Sequence[Piece], dropout: bool, indices: list[int], budget: int
    ) -> Iterator[tuple[int, Decoded]]:
        for batch in batches(pieces, indices, budget):
            rows = [_Row(pieces[at], [*pieces[at].tokens, *self._translator.decoder_prefix]) for at in batch]
            with inference(self._model, self._bf16), reading_keys(self._model) as reader:
                self._decode_rows(rows, dropout, reader)
            for index, row in zip(batch, rows, strict=True):
                embedding = (row.state_sum / (len(row.piece.tokens) - len(self._translator.opening))).cpu().numpy()
                yield index, Decoded(row.tokens[len(row.piece.tokens) + 1 :], np.stack(row.steps), embedding)

    def _decode_rows(self, rows: list[_Row], dropout: bool, reader: KeyReader) -> None:
        cached, cache = self._opening([row.piece.tokens for row in rows])
        done, rate = cached, self._settings.scoring_dropout or USUAL_RATE
        with dropout_in_blocks(self._model, rate) if dropout else nullcontext():
            while rows:
                end = min(len(row.tokens) for row in rows) if cache is None or self._resumes_in_bulk else cached + 1
                tokens = torch.tensor([row.tokens[cached:end] for row in rows], device=self._device)
                writing = [len(row.tokens) == end for row in rows]
                wanted = torch.zeros_like(tokens, dtype=torch.bool)
                wanted[:, -1] = torch.tensor(writing, device=self._device)
                seeds = torch.tensor([row.piece.seed for row in rows], device=self._device)
                with SeededMasks(seeds, cached) if dropout else nullcontext():
                    logits, states, cache = forward(self._model, tokens, wanted, cache=cache, use_cache=True)
                first = max(done, len(self._translator.opening))
                for row, own in zip(rows, states, strict=True):
                    if first < len(row.piece.tokens):
                        row.state_sum += own[first - cached : len(row.piece.tokens) - cached].float().sum(0)
                writers = [row for row, writes in zip(rows, writing, strict=True) if writes]
                self._write(writers, logits, reader.last_position()[wanted[:, -1]])
                going = [place for place, row in enumerate(rows) if not row.has_ended]
                # A model with a cache of another kind, or with none, reads each row again from its start.
                cache, cached, done = (cache, end, end) if isinstance(cache, Cache) else (None, 0, end)
                if cache is not None and 0 < len(going) < len(rows):
                    cache.reorder_cache(cast(torch.LongTensor, torch.tensor(going, device=self._device)))
                rows = [rows[place] for place in going]

    def _write(self, rows: list[_Row], logits: Tensor, keys: Tensor) -> None:
        scores, statistics = next_token_statistics(self._translator, logits)
        neighbours = [row.piece.neighbours for row in rows]
        votes = vote(neighbours, keys) if any(neighbours) else None
        tokens, steps = choose(votes, scores.argmax(-1), statistics, partial(scores.gather, 1))
        for row, token, step in zip(rows, tokens.tolist(), steps, strict=True):
            if len(row.steps) < len(row.piece.start):
                token = row.piece.start[len(row.steps)]
            row.tokens.append(token)
            row.steps.append(step)
            row.has_ended = token in self._translator.end_ids or len(row.steps) == row.piece.cap
