"""Reads a transformers model's present weights into an Encoder and a Decoder. The model itself is never changed."""

from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from ....models.size import is_large
from ...dropout import USUAL_RATE, Rates
from .linear import Function, after_activation, fuse, weight_of
from .network import Block, Decoder, Encoder, Stack
from .vocabulary import Vocabulary


def read_encoder(model: Any, dtype: torch.dtype) -> Encoder:
    read = _t5_stack if _is_t5(model) else _bart_stack
    stack = read(model.get_encoder(), dtype, in_place=_saves_memory(model, dtype))
    # A CPU's attention products are too small to gain from bfloat16.
    return Encoder(stack, torch.float32 if model.device.type == "cpu" else dtype)


def read_decoder(model: Any, dtype: torch.dtype, longest: int) -> Decoder:
    """`longest` is the most positions that it will be asked to decode."""
    decoder, in_place = model.get_decoder(), _saves_memory(model, dtype)
    if _is_t5(model):
        stack = _t5_stack(decoder, dtype, longest)
        crosses = [block.layer[1].EncDecAttention for block in decoder.block]
        projections = [fuse(cross.k, cross.v, dtype=dtype, in_place=in_place) for cross in crosses]
        scale = model.config.d_model**-0.5 if model.config.scale_decoder_outputs else 1.0
    else:
        stack = _bart_stack(decoder, dtype)
        crosses = [layer.encoder_attn for layer in decoder.layers]
        projections = [fuse(cross.k_proj, cross.v_proj, dtype=dtype, in_place=in_place) for cross in crosses]
        scale = 1.0
    # Marian bans its padding token in this way.
    banned = [word[0] for word in model.generation_config.bad_words_ids or () if len(word) == 1]
    bias = getattr(model, "final_logits_bias", None)
    return Decoder(stack, projections, Vocabulary(weight_of(model.lm_head), bias, scale, banned, dtype, in_place))


def dropout_rates(model: Any, rate: float | None) -> Rates:
    """The rates that the model has in training, with `rate` in place of its main one."""
    config = model.config
    if _is_t5(model):
        own = float(rate or config.dropout_rate or USUAL_RATE)
        return Rates(hidden=own, attention=own, activation=own, output=own)
    return Rates(rate or config.dropout or USUAL_RATE, config.attention_dropout, config.activation_dropout)


def _saves_memory(model: Any, dtype: torch.dtype) -> bool:
    """Of a large model on a CPU, only the decoder's layers are copied, as their small products gain most from it."""
    return model.device.type == "cpu" and dtype == torch.float32 and is_large(model)


def _is_t5(model: Any) -> bool:
    return model.config.model_type == "t5"


def _t5_stack(module: Any, dtype: torch.dtype, longest: int = 1, in_place: bool = False) -> Stack:
    config, linear = module.config, partial(fuse, dtype=dtype, in_place=in_place)
    act = _activation(module.block[0].layer[-1].DenseReluDense.act)
    blocks = []
    for layer, block in enumerate(module.block):
        own, feed = block.layer[0].SelfAttention, block.layer[-1].DenseReluDense
        norms = [_rms_norm(part.layer_norm) for part in block.layer]
        blocks.append(Block("self", layer, norms[0], linear(own.q, own.k, own.v), linear(own.o)))
        if config.is_decoder:
            cross = block.layer[1].EncDecAttention
            blocks.append(Block("cross", layer, norms[1], linear(cross.q), linear(cross.o)))
        widen = linear(feed.wi_0, feed.wi_1) if config.is_gated_act else linear(feed.wi)
        blocks.append(Block("feed", layer, norms[-1], widen, after_activation(feed.wo, act, dtype, in_place)))

    compute_bias = module.block[0].layer[0].SelfAttention.compute_bias
    # The bias depends on distance alone, so the last position's row ends with every earlier position's.
    last_row = compute_bias(1, longest, past_seen_tokens=longest - 1)
    return Stack(
        embed=lambda tokens, positions: module.embed_tokens(tokens),
        blocks=blocks,
        activation=(lambda both: act(both[:, : config.d_ff]) * both[:, config.d_ff :]) if config.is_gated_act else act,
        norm_first=True,
        final_norm=_rms_norm(module.final_layer_norm),
        heads=config.num_heads,
        attention_scale=1.0,
        position_bias=lambda length: last_row[..., -length:] if config.is_decoder else compute_bias(length, length),
    )


def _bart_stack(module: Any, dtype: torch.dtype, in_place: bool = False) -> Stack:
    """M2M100, NLLB, mBART and Marian differ only in their positions and in where they normalise."""
    linear, act = partial(fuse, dtype=dtype, in_place=in_place), _activation(module.layers[0].activation_fn)
    blocks = []
    for layer, part in enumerate(module.layers):
        own, norm = part.self_attn, _layer_norm(part.self_attn_layer_norm)
        blocks.append(Block("self", layer, norm, linear(own.q_proj, own.k_proj, own.v_proj), linear(own.out_proj)))
        if hasattr(part, "encoder_attn"):
            cross, norm = part.encoder_attn, _layer_norm(part.encoder_attn_layer_norm)
            blocks.append(Block("cross", layer, norm, linear(cross.q_proj), linear(cross.out_proj)))
        narrow = after_activation(part.fc2, act, dtype, in_place)
        blocks.append(Block("feed", layer, _layer_norm(part.final_layer_norm), linear(part.fc1), narrow))

    places = module.embed_positions
    table = (places.weights if hasattr(places, "weights") else places.weight)[getattr(places, "offset", 0) :]
    scale = getattr(module, "embed_scale", 1.0)  # Marian's. The others scale inside embed_tokens.
    embedding_norm = _layer_norm(getattr(module, "layernorm_embedding", None))
    first = module.layers[0]
    return Stack(
        embed=lambda tokens, positions: embedding_norm(module.embed_tokens(tokens).float() * scale + table[positions]),
        blocks=blocks,
        activation=act,
        norm_first=module.config.model_type != "marian",
        final_norm=_layer_norm(getattr(module, "layer_norm", None)),
        heads=first.self_attn.num_heads,
        attention_scale=first.self_attn.scaling,
    )


def _activation(module: Function) -> Function:
    return torch.relu_ if isinstance(module, torch.nn.ReLU) else module


def _rms_norm(module: Any) -> Function:
    weight, epsilon = module.weight.float(), module.variance_epsilon

    def norm(hidden: Tensor) -> Tensor:
        return (hidden * hidden.square().mean(-1, keepdim=True).add_(epsilon).rsqrt_()).mul_(weight)

    return norm


def _layer_norm(module: Any) -> Function:
    if module is None:
        return lambda hidden: hidden
    weight, bias = module.weight.float(), module.bias.float()
    return lambda hidden: functional.layer_norm(hidden, weight.shape, weight, bias, module.eps)
