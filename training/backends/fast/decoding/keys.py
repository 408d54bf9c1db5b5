"""The states of known translations, from one pass over all their tokens."""

import torch
from torch import Tensor

from ...batching import Padded
from ...dropout import Dropout, Rates
from .network import Attend, Decoder, Encoder, Kind


def forced_keys(encoder: Encoder, decoder: Decoder, sources: Padded, targets: Padded) -> Tensor:
    """As (real tokens of `targets`, width)."""
    return decoder.stack.keys(decoder.stack.start(*_inputs(encoder, decoder, sources, targets)))


def forced_logits(encoder: Encoder, decoder: Decoder, sources: Padded, targets: Padded) -> Tensor:
    """As (real tokens of `targets`, vocabulary)."""
    return decoder.vocabulary.logits(decoder.stack.run(*_inputs(encoder, decoder, sources, targets)))


def _inputs(
    encoder: Encoder, decoder: Decoder, sources: Padded, targets: Padded
) -> tuple[Tensor, Tensor, Attend, Dropout]:
    """What the decoder's stack runs on. Only attention sees the padding."""
    stack, (rows, length) = decoder.stack, targets.real.shape
    states = encoder(sources, sources.tokens.new_zeros(rows), Rates())
    steps = torch.arange(length, device=states.device)
    distances = steps[:, None] - steps
    causal = torch.where(distances < 0, -torch.inf, 0.0)
    if stack.position_bias:
        causal = causal + stack.position_bias(length)[:, :, 0, length - 1 - distances.clamp(min=0)]

    def heads(batch: Padded, projected: Tensor, parts: int) -> Tensor:
        return stack.split_heads(batch.spread(projected.to(encoder.memory_dtype)), rows, parts)

    def attend(kind: Kind, layer: int, projected: Tensor, dropout: Dropout) -> Tensor:
        if kind == "self":
            (queries, keys, values), bias = heads(targets, projected, 3), causal
        else:
            [queries], bias = heads(targets, projected, 1), sources.bias
            keys, values = heads(sources, decoder.memory_projections[layer](states), 2)
        mixed = stack.attention_weights(queries @ keys.mT, bias, dropout).to(values.dtype) @ values
        return mixed.transpose(1, 2).reshape(rows * length, -1).index_select(0, targets.places)

    tokens, positions = targets.tokens.flatten()[targets.places], targets.places % length
    return tokens, positions, attend, Dropout.of(Rates(), positions, positions)
