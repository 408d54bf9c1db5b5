"""Greedy decoding with continuous batching. One pass gives the draft, its statistics and the embedding."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ....decoding.pieces import Piece
from ....decoding.settings import DecodeSettings
from ....fitting.examples import Example
from ....models.translator import Translator
from ....neighbours.votes import choose, unit_length, vote
from ...batched_decoder import BatchedDecoder
from ...batching import Padded, backing_off, batches, decoding_dtype, example_batches, row_cost, token_budget
from ...dropout import Dropout, Rates
from ...tokens import Decoded
from .architectures import dropout_rates, read_decoder, read_encoder
from .batch import RunningBatch, SpecialTokens, spans
from .keys import forced_keys, forced_logits
from .network import Decoder, Encoder, Kind


class FastDecoder(BatchedDecoder):
    """A `GreedyDecoder` that copies the weights at its first use. After more training, make another."""

    def __init__(self, translator: Translator, settings: DecodeSettings) -> None:
        self.translator = translator
        self._settings = settings
        self._device = torch.device(translator.device)
        self._dtype = decoding_dtype(settings.decode_precision, self._device)
        self._budget = token_budget(settings.decode_batch_tokens, translator.model)
        end_at_cap = translator.model.generation_config.forced_eos_token_id is not None
        self._special = SpecialTokens(translator.decoder_prefix, translator.eos_id, translator.pad_id, end_at_cap)

    def decode(self, pieces: Sequence[Piece], dropout: bool = False) -> Iterator[tuple[int, Decoded]]:
        rates = dropout_rates(self.translator.model, self._settings.scoring_dropout) if dropout else Rates()
        return backing_off(partial(self._decode, pieces, rates), len(pieces), self._budget)

    @cached_property
    def _encoder(self) -> Encoder:
        return read_encoder(self.translator.model, self._dtype)

    @cached_property
    def _decoder(self) -> Decoder:
        return read_decoder(self.translator.model, self._dtype, self.translator.max_tokens)

    def _batch_tokens(self, budget: int) -> int:
        # Small batches keep a CPU's steps full. On a GPU each costs kernel launches, which matter more.
        return budget // 3 if self._device.type == "cpu" else budget * 7 // 8

    @torch.inference_mode()
    def _embed(
        self, pieces: Sequence[Piece], indices: list[int], budget: int
    ) -> Iterator[tuple[int, NDArray[np.float32]]]:
        for batch in batches(pieces, indices, self._batch_tokens(budget)):
            padded = Padded([pieces[index] for index in batch], self._special.pad, self._device)
            states = self._encoder(padded, padded.tokens.new_zeros(len(batch)), Rates())
            yield from zip(batch, padded.means(states), strict=True)

    @torch.inference_mode()
    def _keys(
        self, examples: Sequence[Example], indices: list[int], budget: int
    ) -> Iterator[tuple[int, NDArray[np.float32]]]:
        for batch in example_batches(examples, indices, self._batch_tokens(budget)):
            keys = unit_length(forced_keys(self._encoder, self._decoder, *self._sides(examples, batch)))
            ends = np.cumsum([len(examples[index].decoder_input) for index in batch])
            yield from zip(batch, np.split(keys, ends[:-1]), strict=True)

    @torch.inference_mode()
    def _logits(self, examples: Sequence[Example], indices: list[int], budget: int) -> Iterator[tuple[int, Tensor]]:
        for batch in example_batches(examples, indices, budget // 8):
            logits = forced_logits(self._encoder, self._decoder, *self._sides(examples, batch))
            yield from zip(batch, logits.split([len(examples[index].decoder_input) for index in batch]), strict=True)

    def _sides(self, examples: Sequence[Example], batch: list[int]) -> list[Padded]:
        sides = [examples[index].source for index in batch], [examples[index].decoder_input for index in batch]
        return [Padded([Piece(0, row, 0) for row in side], self._special.pad, self._device) for side in sides]

    @torch.inference_mode()
    def _decode(
        self, pieces: Sequence[Piece], rates: Rates, indices: list[int], budget: int
    ) -> Iterator[tuple[int, Decoded]]:
        waiting = deque(batches(pieces, indices, self._batch_tokens(budget)))
        running: list[RunningBatch] = []
        while waiting or running:
            room = budget - sum(batch.cost for batch in running)
            if waiting and (not running or len(waiting[0]) * row_cost(pieces[waiting[0][0]]) <= room):
                rows = {index: pieces[index] for index in waiting.popleft()}
                running.append(RunningBatch(rows, self._encoder, self._decoder, self._special, rates, self._device))
            else:
                yield from self._step(running, rates)
                running = [batch for batch in running if len(batch)]

    def _step(self, running: list[RunningBatch], rates: Rates) -> list[tuple[int, Decoded]]:
        """One more token for every live row. The batches share the matrix products, and each has its own attention."""
        places = spans(running)

        def attend(kind: Kind, layer: int, projected: Tensor, dropout: Dropout) -> Tensor:
            return torch.cat([one.attend(kind, layer, projected[rows], dropout.rows(rows)) for one, rows in places])

        inputs = np.concatenate([batch.inputs() for batch in running], axis=1)
        tokens, positions, seeds = torch.from_numpy(inputs).to(self._device)
        stack, vocabulary, dropout = self._decoder.stack, self._decoder.vocabulary, Dropout.of(rates, seeds, positions)
        hidden = stack.start(tokens, positions, attend, dropout)
        neighbours = [each for batch in running for each in batch.neighbours()]
        votes = vote(neighbours, stack.keys(hidden)) if any(neighbours) else None
        hidden = stack.finish(hidden, attend, dropout)
        chosen, statistics = choose(votes, *vocabulary(hidden), partial(vocabulary.logits_of, hidden))
        return [result for batch, rows in places for result in batch.advance(chosen[rows], statistics[rows])]
