"""Greedy decoding by transformers' forward pass. Each step's scores are reduced at once, and finished rows leave."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import count
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import DynamicCache, EncoderDecoderCache

from ...decoding.pieces import Piece
from ...decoding.settings import DecodeSettings
from ...fitting.examples import Example
from ...models.translator import Translator
from ...neighbours.votes import choose, unit_length, vote
from ..batched_decoder import BatchedDecoder
from ..batching import Padded, backing_off, batches, decoding_dtype, example_batches, token_budget
from ..modes import inference
from ..tokens import STATISTICS, Decoded
from .dropout import SeededMasks, dropout_on
from .keys import KeyReader, reading_keys
from .loss import padded_inputs

_ENCODER_POSITIONS = -(1 << 30)
"""Where the encoder's positions start, which keeps its dropout masks apart from the decoder's."""


def next_token_statistics(translator: Translator, logits: Tensor) -> tuple[Tensor, Tensor]:
    """The scores of the allowed tokens, and (p1, p1 - p2, entropy in nats), from (rows, vocabulary)."""
    logits = logits.to(torch.float32, copy=True)
    # Marian bans its padding token in this way.
    banned = [word[0] for word in translator.model.generation_config.bad_words_ids or () if len(word) == 1]
    logits[:, banned] = -torch.inf
    probabilities = logits.softmax(-1)
    p1, p2 = probabilities.topk(2).values.T
    return logits, torch.stack([p1, p1 - p2, torch.special.entr(probabilities).sum(-1)], dim=1)


class GenericDecoder(BatchedDecoder):
    """A `GreedyDecoder` that reads the model's present weights."""

    def __init__(self, translator: Translator, settings: DecodeSettings) -> None:
        self._translator, self._model, self._settings = translator, translator.model, settings
        self._device = translator.device
        self._bf16 = decoding_dtype(settings.decode_precision, self._device) == torch.bfloat16
        self._budget = token_budget(settings.decode_batch_tokens, translator.model)

    def decode(self, pieces: Sequence[Piece], dropout: bool = False) -> Iterator[tuple[int, Decoded]]:
        return backing_off(partial(self._decode, pieces, dropout), len(pieces), self._budget)

    def _logits(self, examples: Sequence[Example], indices: list[int], budget: int) -> Iterator[tuple[int, Tensor]]:
        for batch in example_batches(examples, indices, budget // 8):
            inputs, _ = padded_inputs(self._translator, [examples[index] for index in batch])
            with inference(self._model, self._bf16):
                logits = self._model(**inputs, use_cache=False).logits
            for index, own in zip(batch, logits, strict=True):
                yield index, own[: len(examples[index].decoder_input)].float()

    def _keys(
        self, examples: Sequence[Example], indices: list[int], budget: int
    ) -> Iterator[tuple[int, NDArray[np.float32]]]:
        # The pass also holds scores for the whole vocabulary at every position.
        for batch in example_batches(examples, indices, budget // 8):
            inputs, _ = padded_inputs(self._translator, [examples[index] for index in batch])
            with inference(self._model, self._bf16), reading_keys(self._model) as reader:
                self._model(**inputs, use_cache=False)
            for index, keys in zip(batch, unit_length(reader.latest), strict=True):
                yield index, keys[: len(examples[index].decoder_input)]

    def _embed(
        self, pieces: Sequence[Piece], indices: list[int], budget: int
    ) -> Iterator[tuple[int, NDArray[np.float32]]]:
        for batch in batches(pieces, indices, budget):
            with inference(self._model, self._bf16):
                _, _, embeddings = self._encode([pieces[index] for index in batch], None)
            yield from zip(batch, embeddings, strict=True)

    def _decode(
        self, pieces: Sequence[Piece], dropout: bool, indices: list[int], budget: int
    ) -> Iterator[tuple[int, Decoded]]:
        for batch in batches(pieces, indices, budget):
            mode = dropout_on(self._model, self._settings.scoring_dropout) if dropout else nullcontext()
            with inference(self._model, self._bf16), mode, reading_keys(self._model) as reader:
                results = self._decode_batch([pieces[index] for index in batch], dropout, reader)
            yield from zip(batch, results, strict=True)

    def _encode(self, pieces: list[Piece], seeds: Tensor | None) -> tuple[Any, Tensor, NDArray[np.float32]]:
        """The encoder's output, its attention mask, and each row's mean over its real tokens."""
        batch = Padded(pieces, self._translator.pad_id, self._device)
        mask = batch.real.long()
        with _masks(seeds, _ENCODER_POSITIONS):
            encoded = self._model.get_encoder()(input_ids=batch.tokens, attention_mask=mask, return_dict=True)
        # LED pads its input further, to a whole number of attention windows.
        encoded.last_hidden_state = encoded.last_hidden_state[:, : mask.shape[1]]
        sums = (encoded.last_hidden_state.float() * mask[..., None]).sum(1)
        return encoded, mask, (sums / mask.sum(1, keepdim=True)).cpu().numpy()

    def _decode_batch(self, pieces: list[Piece], dropout: bool, reader: KeyReader) -> list[Decoded]:
        translator, prefix = self._translator, self._translator.decoder_prefix
        seeds = torch.tensor([piece.seed for piece in pieces], device=self._device) if dropout else None
        encoded, mask, embeddings = self._encode(pieces, seeds)
        caps, live = np.array([piece.cap for piece in pieces]), np.arange(len(pieces))
        outputs: list[list[int]] = [[] for _ in pieces]
        steps = np.zeros((len(pieces), caps.max(), STATISTICS), np.float32)
        inputs = torch.tensor([prefix] * len(pieces), device=self._device)
        cache: Any = EncoderDecoderCache(DynamicCache(), DynamicCache())
        for length in count(1):
            with _masks(seeds, len(prefix) + length - 1 - inputs.shape[1]):
                step = self._model(
                    encoder_outputs=encoded,
                    attention_mask=mask,
                    decoder_input_ids=inputs,
                    cache=cache,
                    use_cache=True,
                )
            scores, statistics = next_token_statistics(translator, step.logits[:, -1])
            neighbours = [pieces[row].neighbours for row in live]
            votes = vote(neighbours, reader.last_position()) if any(neighbours) else None
            tokens, steps[live, length - 1] = choose(votes, scores.argmax(-1), statistics, partial(scores.gather, 1))
            for place, row in enumerate(live):
                if length <= len(pieces[row].start):
                    tokens[place] = pieces[row].start[length - 1]
            capped = caps[live] == length
            if self._model.generation_config.forced_eos_token_id is not None:
                tokens = np.where(capped, translator.eos_id, tokens)
            for row, token in zip(live, tokens.tolist(), strict=True):
                outputs[row].append(token)
            going = np.flatnonzero(~capped & (tokens != translator.eos_id))
            if not len(going):
                break
            inputs = torch.from_numpy(tokens[going, None]).to(self._device)
            if len(going) < len(live):
                live, rows = live[going], torch.from_numpy(going).to(self._device)
                cache.reorder_cache(rows)
                encoded.last_hidden_state, mask = encoded.last_hidden_state[rows], mask[rows]
                seeds = None if seeds is None else seeds[rows]
        return [Decoded(own, steps[row, : len(own)], embeddings[row]) for row, own in enumerate(outputs)]


def _masks(seeds: Tensor | None, first_position: int) -> AbstractContextManager[Any]:
    return nullcontext() if seeds is None else SeededMasks(seeds, first_position)
