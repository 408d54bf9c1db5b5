"""Beam search, by transformers' `generate`. Both back ends use it."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

import torch

from ..decoding.pieces import Piece
from ..decoding.settings import DecodeSettings
from ..models.translator import Translator
from .batching import Padded, backing_off, batches, decoding_dtype, token_budget
from .modes import inference


def beam_search(
    translator: Translator, pieces: Sequence[Piece], settings: DecodeSettings
) -> Iterator[tuple[int, list[int]]]:
    """Yields each piece's index and the tokens after the decoder's prefix."""
    budget = token_budget(settings.decode_batch_tokens, torch.device(translator.device))
    return backing_off(partial(_search, translator, pieces, settings), len(pieces), budget)


def _search(
    translator: Translator, pieces: Sequence[Piece], settings: DecodeSettings, indices: list[int], budget: int
) -> Iterator[tuple[int, list[int]]]:
    # `generate` takes one cap for a batch, and the cap decides which beam wins.
    for _, same_cap in groupby(sorted(indices, key=lambda index: -pieces[index].cap), lambda index: pieces[index].cap):
        for batch in batches(pieces, list(same_cap), budget // (2 * settings.beam)):
            yield from zip(batch, _generate(translator, [pieces[index] for index in batch], settings), strict=True)


def _generate(translator: Translator, pieces: Sequence[Piece], settings: DecodeSettings) -> list[list[int]]:
    device, (start, *forced) = torch.device(translator.device), translator.decoder_prefix
    batch = Padded(pieces, translator.pad_id, device)
    lowered = decoding_dtype(settings.decode_precision, device) == torch.bfloat16
    with inference(translator.model, bf16=lowered):
        outputs = translator.model.generate(
            input_ids=batch.tokens,
            attention_mask=batch.real.long(),
            decoder_start_token_id=start,
            forced_bos_token_id=forced[0] if forced else None,
            max_length=1 + len(forced) + pieces[0].cap,
            max_new_tokens=None,
            num_beams=settings.beam,
            length_penalty=settings.length_penalty,
            do_sample=False,
            use_cache=True,
        )
    rows = outputs[:, 1 + len(forced) :].tolist()
    return [row[: row.index(translator.eos_id) + 1] if translator.eos_id in row else row for row in rows]
