"""One batch of a decoder-only model's beam search, by transformers' `generate`."""

from collections.abc import Sequence
from typing import Any

import torch
from transformers import LogitsProcessor, LogitsProcessorList

from ...decoding.pieces import Piece
from ...decoding.settings import DecodeSettings
from ..batching import decoding_dtype
from ..beam_steps import BeamSteps
from ..generic.keys import reading_keys
from ..modes import inference
from ..tokens import Generated
from .forward import only_attends, opening_cache, shared_length


def generate(
    translator: Any, pieces: Sequence[Piece], settings: DecodeSettings, steering: Sequence[LogitsProcessor]
) -> list[Generated]:
    model, device, sources = translator.model, translator.device, [piece.tokens for piece in pieces]
    width, cap = max(map(len, sources)), max(piece.cap for piece in pieces)
    # Padding goes after the part of the prompt that is read once, which only a plain attention model allows.
    shared = shared_length(translator, sources) if only_attends(model, width + cap + 1) else 0
    rows = [[*row[:shared], *[-1] * (width - len(row)), *row[shared:], *translator.decoder_prefix] for row in sources]
    tokens = torch.tensor(rows, device=device)
    lowered = decoding_dtype(settings.decode_precision, device) == torch.bfloat16
    with inference(model, bf16=lowered), reading_keys(model) as keys:
        steps = BeamSteps(settings.beam, [piece.neighbours for piece in pieces], keys, steering)
        outputs = model.generate(
            input_ids=tokens.masked_fill(tokens < 0, translator.pad_id),
            attention_mask=(tokens >= 0).long(),
            max_length=width + 1 + cap,
            num_beams=settings.beam,
            length_penalty=settings.length_penalty,
            logits_processor=LogitsProcessorList([lambda written, scores: steps(written[:, width:], scores)]),
            return_dict_in_generate=True,
            **({"cache": opening_cache(translator, len(rows) * settings.beam)} if shared else {}),
        )
    # After a beam's end, its indices are negative.
    paths = [[beam for beam in path if beam >= 0] for path in outputs.beam_indices.tolist()]
    written = [row[: len(path)] for row, path in zip(outputs.sequences[:, width + 1 :].tolist(), paths, strict=True)]
    return [Generated(row, steps.along(path, row, 0)) for row, path in zip(written, paths, strict=True)]
