"""Forward passes of a decoder-only model that do no more work than their caller needs."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence
from transformers.cache_utils import DynamicCache, DynamicLayer

from ...errors import ModelError
from ...fitting.examples import Example
from ...models.causal import CausalTranslator


class Pass(NamedTuple):
    logits: Tensor
    """As (wanted positions, vocabulary), row by row."""
    states: Tensor
    """The last layer's output, as (rows, positions, width)."""
    cache: Any


def forward(model: Any, tokens: Tensor, wanted: Tensor, **arguments: Any) -> Pass:
    """Scores are computed only where `wanted` is true, as the vocabulary costs more than several layers.

    Not every model has `logits_to_keep`, so the input of the output layer is narrowed instead.
    """
    states: list[Tensor] = []

    def narrow(module: nn.Module, inputs: tuple[Tensor, ...]) -> Tensor:
        states.append(inputs[0])
        return inputs[0][wanted][None]

    with model.get_output_embeddings().register_forward_pre_hook(narrow):
        output = model(input_ids=tokens, **arguments)
    if not states:
        raise ModelError(f"Riffle cannot read the states of a {model.config.model_type} model. Use another model.")
    return Pass(output.logits[0], states[0], getattr(output, "cache", None))


def only_attends(model: Any, length: int = 0) -> bool:
    """Whether every layer sees all of `length` tokens by attention: none is recurrent or has a shorter window."""
    if not model.is_backend_compatible():
        return False
    layers = DynamicCache(config=model.config).layers
    windows = [getattr(layer, "sliding_window", length) for layer in layers]
    attends = all(isinstance(layer, DynamicLayer) and not hasattr(layer, "conv_states") for layer in layers)
    return attends and min(windows, default=0) >= length


def shared_length(translator: CausalTranslator, sources: Sequence[list[int]]) -> int:
    """How many first tokens the sources have in common with every prompt."""
    opening = translator.opening
    return len(opening) if all(source[: len(opening)] == opening for source in sources) else 0


def opening_cache(translator: CausalTranslator, rows: int) -> Any:
    """The cache after the prompt's opening, which is read once and copied to each row."""
    tokens = torch.tensor([translator.opening], device=translator.device)
    cache = forward(translator.model, tokens, torch.zeros_like(tokens, dtype=torch.bool), use_cache=True).cache
    cache.reorder_cache(tokens.new_zeros(rows))
    return cache


def padded(translator: CausalTranslator, rows: Sequence[list[int]]) -> Tensor:
    """Padding on the right needs no mask, as no token sees those after it."""
    return pad_sequence([torch.tensor(row) for row in rows], True, translator.pad_id).to(translator.device)


def between(starts: Sequence[int], ends: Sequence[int], device: torch.device) -> Tensor:
    """(rows, positions), true from each row's start to just before its end."""
    positions = torch.arange(max(ends))
    return ((positions >= torch.tensor(starts)[:, None]) & (positions < torch.tensor(ends)[:, None])).to(device)


def padded_examples(translator: CausalTranslator, examples: Sequence[Example]) -> tuple[Tensor, Tensor]:
    """One row for each example, and where its `decoder_input` lies."""
    rows = [example.source + example.decoder_input for example in examples]
    wanted = between([len(example.source) for example in examples], list(map(len, rows)), translator.device)
    return padded(translator, rows), wanted
