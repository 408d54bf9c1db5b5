"""Beam search, by transformers' `generate`. Every back end uses it."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import groupby

import torch
from transformers import LogitsProcessor, LogitsProcessorList

from ..codes.passage import Passage
from ..decoding.pieces import Piece
from ..decoding.settings import DecodeSettings
from ..models.translator import Translator
from .batching import Padded, backing_off, batches, decoding_dtype, token_budget
from .beam_steps import BeamSteps
from .constraints import KeepStandIns, StandInTokens
from .generic.keys import reading_keys
from .modes import inference
from .tokens import Generated

_LEAST_CONSTRAINED_BEAM = 4

Generate = Callable[[Translator, Sequence[Piece], DecodeSettings, Sequence[LogitsProcessor]], list[Generated]]
"""Searches one batch, with some steering."""


def beam_search(
    generate: Generate, translator: Translator, pieces: Sequence[Piece], settings: DecodeSettings
) -> Iterator[tuple[int, Generated]]:
    """Yields each piece's index and what was written after the decoder's prefix."""
    budget = token_budget(settings.decode_batch_tokens, translator.model)
    return backing_off(partial(_search, generate, translator, pieces, settings), len(pieces), budget)


def constrained_search(
    generate: Generate,
    translator: Translator,
    pieces: Sequence[Piece],
    passages: Sequence[Passage],
    settings: DecodeSettings,
) -> Iterator[tuple[int, Generated]]:
    """The same, steered towards the stand-ins of each piece's passage."""
    if not pieces:
        return iter(())
    wide = settings.model_copy(update={"beam": max(settings.beam, _LEAST_CONSTRAINED_BEAM)})
    tokens = StandInTokens(translator)

    def search(indices: list[int], budget: int) -> Iterator[tuple[int, Generated]]:
        for batch in batches(pieces, indices, budget // (2 * wide.beam)):
            own = [pieces[index] for index in batch]
            steer = KeepStandIns(translator, tokens, [passages[one.text] for one in own], [one.cap for one in own])
            yield from zip(batch, generate(translator, own, wide, [steer]), strict=True)

    return backing_off(search, len(pieces), token_budget(settings.decode_batch_tokens, translator.model))


def _search(
    generate: Generate,
    translator: Translator,
    pieces: Sequence[Piece],
    settings: DecodeSettings,
    indices: list[int],
    budget: int,
) -> Iterator[tuple[int, Generated]]:
    # `generate` takes one cap for a batch, and the cap decides which beam wins.
    for _, same_cap in groupby(sorted(indices, key=lambda index: -pieces[index].cap), lambda index: pieces[index].cap):
        for batch in batches(pieces, list(same_cap), budget // (2 * settings.beam)):
            yield from zip(batch, generate(translator, [pieces[index] for index in batch], settings, ()), strict=True)


def generate_with_encoder(
    translator: Translator, pieces: Sequence[Piece], settings: DecodeSettings, steering: Sequence[LogitsProcessor]
) -> list[Generated]:
    device, (start, *forced) = torch.device(translator.device), translator.decoder_prefix
    batch = Padded(pieces, translator.pad_id, device)
    lowered = decoding_dtype(settings.decode_precision, device) == torch.bfloat16
    with inference(translator.model, bf16=lowered), reading_keys(translator.model) as keys:
        steps = BeamSteps(settings.beam, [piece.neighbours for piece in pieces], keys, steering)
        outputs = translator.model.generate(
            input_ids=batch.tokens,
            attention_mask=batch.real.long(),
            decoder_start_token_id=start,
            forced_bos_token_id=forced[0] if forced else None,
            max_length=1 + len(forced) + max(piece.cap for piece in pieces),
            max_new_tokens=None,
            num_beams=settings.beam,
            length_penalty=settings.length_penalty,
            logits_processor=LogitsProcessorList([steps]),
            do_sample=False,
            use_cache=True,
            return_dict_in_generate=True,
        )
    rows = outputs.sequences[:, 1 + len(forced) :].tolist()
    rows = [row[: row.index(translator.eos_id) + 1] if translator.eos_id in row else row for row in rows]
    paths = outputs.beam_indices[:, len(forced) :].tolist()
    return [Generated(row, steps.along(path, row, len(forced))) for row, path in zip(rows, paths, strict=True)]
