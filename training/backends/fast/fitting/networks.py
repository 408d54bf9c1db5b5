"""The forward pass over a packed batch, through the modules of a transformers model.

transformers' own pass needs a padded batch, where about half of the work is on padding. Tests hold the two to the
same loss and gradients. LayerDrop is not applied.
"""

from collections.abc import Callable
from typing import Any

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint

from .embeddings import Embeddings
from .feed_forward import ReluBlocks
from .operations import attend, dropout, key_mask
from .packing import Batch, Side


class Network:
    def __init__(
        self, model: Any, embeddings: Embeddings, dropout_rate: float | None, checkpointing: bool, sparse: bool
    ) -> None:
        """With `sparse`, a ReLU's zeros are skipped."""
        self.model, self.embeddings = model, embeddings
        self.dropout_rate, self.checkpointing = dropout_rate, checkpointing
        self.relu_blocks = ReluBlocks(self._layers_after_relu() if sparse else [])

    def logits(self, batch: Batch) -> Tensor:
        """A row for each of the batch's decoder inputs."""
        raise NotImplementedError

    def _layers_after_relu(self) -> list[Any]:
        raise NotImplementedError

    def _rate(self, configured: float) -> float:
        if not self.model.training:
            return 0.0
        return configured if self.dropout_rate is None else self.dropout_rate

    def _layer(self, layer: Callable[..., Tensor], *arguments: Any) -> Tensor:
        if self.checkpointing and self.model.training:
            return checkpoint(layer, *arguments, use_reentrant=False)  # pyright: ignore[reportReturnType]
        return layer(*arguments)


class T5Network(Network):
    def logits(self, batch: Batch) -> Tensor:
        memory = self._stack(self.model.encoder, batch.source, None, batch.source)
        hidden = self._stack(self.model.decoder, batch.target, memory, batch.source)
        if self.model.config.scale_decoder_outputs:
            hidden = hidden * self.model.config.d_model**-0.5
        return self.embeddings.project(hidden)

    def _layers_after_relu(self) -> list[Any]:
        blocks = [*self.model.encoder.block, *self.model.decoder.block]
        is_relu = self.model.config.dense_act_fn == "relu" and not self.model.config.is_gated_act
        return [block.layer[-1].DenseReluDense.wo for block in blocks] if is_relu else []

    def _stack(self, stack: Any, side: Side, memory: Tensor | None, source: Side) -> Tensor:
        config = self.model.config
        rate, width = self._rate(config.dropout_rate), side.grid.shape[1]
        bias = stack.block[0].layer[0].SelfAttention.compute_bias(width, width).contiguous()
        bias = bias + key_mask(side, causal=memory is not None)
        source_mask = key_mask(source)

        def attention(module: Any, hidden: Tensor, context: Tensor, keys: Side, bias: Tensor) -> Tensor:
            projected = module.q(hidden), module.k(context), module.v(context)
            mixed = attend(*projected, side, keys, bias, heads=config.num_heads, scale=1.0, rate=rate)
            return dropout(module.o(mixed), rate)

        def block(layers: Any, hidden: Tensor) -> Tensor:
            normed = layers[0].layer_norm(hidden)
            hidden = hidden + attention(layers[0].SelfAttention, normed, normed, side, bias)
            if memory is not None:
                normed = layers[1].layer_norm(hidden)
                hidden = hidden + attention(layers[1].EncDecAttention, normed, memory, source, source_mask)
            dense, normed = layers[-1].DenseReluDense, layers[-1].layer_norm(hidden)
            if self.relu_blocks:
                return hidden + dropout(self.relu_blocks(normed, dense.wi, dense.wo, rate), rate)
            if config.is_gated_act:
                inner = dense.act(dense.wi_0(normed)) * dense.wi_1(normed)
            else:
                inner = dense.act(dense.wi(normed))
            return hidden + dropout(dense.wo(dropout(inner, rate)), rate)

        hidden = dropout(self.embeddings.look_up(stack.embed_tokens, side.tokens), rate)
        for each in stack.block:
            hidden = self._layer(block, each.layer, hidden)
        return dropout(stack.final_layer_norm(hidden), rate)


class BartNetwork(Network):
    """mBART, M2M100 and NLLB, which normalise before each part of a layer, and Marian, which does so after."""

    def logits(self, batch: Batch) -> Tensor:
        memory = self._stack(self.model.model.encoder, batch.source, None, batch.source)
        logits = self.embeddings.project(self._stack(self.model.model.decoder, batch.target, memory, batch.source))
        return logits + self.model.final_logits_bias if hasattr(self.model, "final_logits_bias") else logits

    def _layers_after_relu(self) -> list[Any]:
        layers = [*self.model.model.encoder.layers, *self.model.model.decoder.layers]
        return [layer.fc2 for layer in layers] if self.model.config.activation_function == "relu" else []

    def _stack(self, stack: Any, side: Side, memory: Tensor | None, source: Side) -> Tensor:
        config, training = self.model.config, self.model.training
        norm_first = config.model_type != "marian"
        rate = self._rate(config.dropout)
        attention_rate, inner_rate = (config.attention_dropout, config.activation_dropout) if training else (0.0, 0.0)
        own_mask, source_mask = key_mask(side, causal=memory is not None), key_mask(source)

        def attention(module: Any, hidden: Tensor, context: Tensor, keys: Side, mask: Tensor) -> Tensor:
            projected = module.q_proj(hidden), module.k_proj(context), module.v_proj(context)
            heads, scale = module.num_heads, module.scaling
            return module.out_proj(attend(*projected, side, keys, mask, heads=heads, scale=scale, rate=attention_rate))

        def residual(hidden: Tensor, norm: Any, part: Callable[[Tensor], Tensor]) -> Tensor:
            if norm_first:
                return hidden + dropout(part(norm(hidden)), rate)
            return norm(hidden + dropout(part(hidden), rate))

        def feed_forward(layer: Any, hidden: Tensor) -> Tensor:
            if self.relu_blocks:
                return self.relu_blocks(hidden, layer.fc1, layer.fc2, inner_rate)
            return layer.fc2(dropout(layer.activation_fn(layer.fc1(hidden)), inner_rate))

        def block(layer: Any, hidden: Tensor) -> Tensor:
            hidden = residual(
                hidden, layer.self_attn_layer_norm, lambda x: attention(layer.self_attn, x, x, side, own_mask)
            )
            if (context := memory) is not None:
                hidden = residual(
                    hidden,
                    layer.encoder_attn_layer_norm,
                    lambda x: attention(layer.encoder_attn, x, context, source, source_mask),
                )
            return residual(hidden, layer.final_layer_norm, lambda x: feed_forward(layer, x))

        hidden = dropout(self._embed(stack, side), rate)
        for layer in stack.layers:
            hidden = self._layer(block, layer, hidden)
        return stack.layer_norm(hidden) if norm_first else hidden

    def _embed(self, stack: Any, side: Side) -> Tensor:
        config, places = self.model.config, stack.embed_positions
        hidden = self.embeddings.look_up(stack.embed_tokens, side.tokens)
        if config.scale_embedding:
            hidden = hidden * config.d_model**0.5
        if config.model_type == "m2m_100":
            return hidden + places.weights[side.positions + places.padding_idx + 1]
        hidden = hidden + torch.embedding(places.weight, side.positions + getattr(places, "offset", 0))
        return stack.layernorm_embedding(hidden) if config.model_type == "mbart" else hidden


def network_of(model: Any) -> type[Network]:
    return BartNetwork if model.config.model_type in ("mbart", "m2m_100", "marian") else T5Network
