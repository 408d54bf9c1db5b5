"""Greedy decoding with continuous batching: one pass gives the draft, its statistics and the source's embedding."""

from collections import deque
from collections.abc import Iterator, Sequence
from functools import cached_property, partial

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..models.translator import Translator
from .batching import Padded, backing_off, batches, row_cost, token_budget
from .cohort import Cohort, Decoded, Framing, spans
from .forward.architectures import decoding_dtype, dropout_rates, read_decoder, read_encoder
from .forward.dropout import Dropout, Rates
from .forward.network import Decoder, Encoder, Kind
from .pieces import Piece
from .settings import DecodeSettings


class Greedy:
    """Decodes with the weights as they are at its first use. After more training, make another."""

    def __init__(self, translator: Translator, settings: DecodeSettings) -> None:
        self.translator = translator
        self._settings = settings
        self._device = torch.device(translator.device)
        self._dtype = decoding_dtype(settings.decode_precision, self._device)
        self._budget = token_budget(settings.decode_batch_tokens, self._device)
        end_at_cap = translator.model.generation_config.forced_eos_token_id is not None
        self._framing = Framing(translator.decoder_prefix, translator.eos_id, translator.pad_id, end_at_cap)

    def decode(self, pieces: Sequence[Piece], dropout: bool = False) -> Iterator[tuple[int, Decoded]]:
        """Yields each piece's index and result as it finishes. Dropout follows the pieces' seeds."""
        rates = dropout_rates(self.translator.model, self._settings.scoring_dropout) if dropout else Rates()
        return backing_off(partial(self._decode, pieces, rates), len(pieces), self._budget)

    def embed(self, pieces: Sequence[Piece]) -> Iterator[tuple[int, NDArray[np.float32]]]:
        """The same embeddings as `decode` gives, for the encoder's cost alone."""
        return backing_off(partial(self._embed, pieces), len(pieces), self._budget)

    @cached_property
    def _encoder(self) -> Encoder:
        return read_encoder(self.translator.model, self._dtype)

    @cached_property
    def _decoder(self) -> Decoder:
        return read_decoder(self.translator.model, self._dtype, self.translator.max_tokens)

    def _cohort_tokens(self, budget: int) -> int:
        # Small cohorts keep a CPU's steps full. On a GPU each costs kernel launches, which matter more.
        return budget // 3 if self._device.type == "cpu" else budget * 7 // 8

    @torch.inference_mode()
    def _embed(
        self, pieces: Sequence[Piece], indices: list[int], budget: int
    ) -> Iterator[tuple[int, NDArray[np.float32]]]:
        for batch in batches(pieces, indices, self._cohort_tokens(budget)):
            padded = Padded([pieces[index] for index in batch], self._framing.pad, self._device)
            states = self._encoder(padded, padded.tokens.new_zeros(len(batch)), Rates())
            yield from zip(batch, padded.means(states), strict=True)

    @torch.inference_mode()
    def _decode(
        self, pieces: Sequence[Piece], rates: Rates, indices: list[int], budget: int
    ) -> Iterator[tuple[int, Decoded]]:
        waiting = deque(batches(pieces, indices, self._cohort_tokens(budget)))
        cohorts: list[Cohort] = []
        while waiting or cohorts:
            room = budget - sum(cohort.cost for cohort in cohorts)
            if waiting and (not cohorts or len(waiting[0]) * row_cost(pieces[waiting[0][0]]) <= room):
                batch = {index: pieces[index] for index in waiting.popleft()}
                cohorts.append(Cohort(batch, self._encoder, self._decoder, self._framing, rates, self._device))
            else:
                yield from self._step(cohorts, rates)
                cohorts = [cohort for cohort in cohorts if len(cohort)]

    def _step(self, cohorts: list[Cohort], rates: Rates) -> list[tuple[int, Decoded]]:
        """One more token for every live row. Cohorts share the matrix products, and attend apart."""
        places = spans(cohorts)

        def attend(kind: Kind, layer: int, projected: Tensor, dropout: Dropout) -> Tensor:
            return torch.cat([one.attend(kind, layer, projected[rows], dropout.rows(rows)) for one, rows in places])

        inputs = np.concatenate([cohort.inputs() for cohort in cohorts], axis=1)
        tokens, positions, seeds = torch.from_numpy(inputs).to(self._device)
        hidden = self._decoder.stack.run(tokens, positions, attend, Dropout.of(rates, seeds, positions))
        chosen, statistics = (values.cpu().numpy() for values in self._decoder.vocabulary(hidden))
        return [result for cohort, rows in places for result in cohort.advance(chosen[rows], statistics[rows])]
