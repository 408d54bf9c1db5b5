"""The causal back end's `Loss`, which is taken on the target alone."""

from collections.abc import Sequence
from contextlib import ExitStack
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from ...fitting.adapters import has_adapters
from ...fitting.examples import Example, split
from ...models.causal import CausalTranslator
from ...settings import TrainSettings
from ..generic.loss import GenericLoss
from ..modes import inference
from .dropout import dropout_in_blocks
from .forward import forward, only_attends, padded_examples, shared_length

_ROW_TOKENS = 1024
"""A packed row holds about this many, as attention costs the square of its length."""
_PROBE = (("Open the file.", "Save it"), ("a", "The file is not open."))


class CausalLoss(GenericLoss):
    def __init__(self, translator: Any, examples: Sequence[Example], settings: TrainSettings, bf16: bool) -> None:
        super().__init__(translator, examples, settings, bf16)
        self._causal: CausalTranslator = translator
        self._packs = _can_pack(translator)

    def backward(self, examples: Sequence[Example], weight: float) -> Tensor:
        with ExitStack() as stack:
            if rate := self._settings.train_dropout:
                stack.enter_context(dropout_in_blocks(self._causal.model, rate))
            return super().backward(examples, weight)

    def _trains_seen_rows(self) -> bool:
        """Beside adapters the tables stay frozen, as their gradients and moments would outweigh all the others."""
        return super()._trains_seen_rows() and not has_adapters(self._translator.model)

    def _token_losses(self, examples: Sequence[Example], smoothing: float) -> Tensor:
        translator = self._causal
        longest = max(len(example.source) + len(example.decoder_input) for example in examples)
        with torch.autocast(translator.device.type, torch.bfloat16, enabled=self._bf16, cache_enabled=False):
            if self._packs and only_attends(translator.model, longest):
                most = min(_ROW_TOKENS, translator.max_tokens)
                logits = torch.cat([packed_logits(translator, part) for part in split(examples, most)])
            else:
                logits = padded_logits(translator, examples)
        labels = torch.tensor([label for example in examples for label in example.labels], device=logits.device)
        losses = functional.cross_entropy(logits.float(), labels, reduction="none", label_smoothing=smoothing)
        return pad_sequence(list(losses.split([len(example.labels) for example in examples])), True)


def padded_logits(translator: CausalTranslator, examples: Sequence[Example]) -> Tensor:
    """The scores at each position of each example's `decoder_input`."""
    return forward(translator.model, *padded_examples(translator, examples), use_cache=False).logits


def packed_logits(translator: CausalTranslator, examples: Sequence[Example]) -> Tensor:
    """The same scores from one row with no padding: the prompt's opening once, and then the rest of each example.

    A token sees the opening and the earlier tokens of its own example, and keeps the position that it has alone.
    """
    shared = shared_length(translator, [example.source for example in examples])
    cells = [(token, position, -1, False) for position, token in enumerate(translator.opening[:shared])]
    for owner, example in enumerate(examples):
        row = list(enumerate(example.source + example.decoder_input))[shared:]
        cells += [(token, position, owner, position >= len(example.source)) for position, token in row]
    tokens, positions, owners, wanted = torch.tensor(cells, device=translator.device).T
    sees = ((owners[:, None] == owners) | (owners < 0)).tril()
    mask = torch.where(sees, 0.0, torch.finfo(torch.bfloat16).min)
    arguments = {"attention_mask": mask[None, None], "position_ids": positions[None], "use_cache": False}
    return forward(translator.model, tokens[None], wanted[None].bool(), **arguments).logits


def _can_pack(translator: CausalTranslator) -> bool:
    """Some models make their own masks or positions, so a packed row is first compared with plain ones."""
    sources, targets = zip(*_PROBE, strict=True)
    sides = zip(translator.encode_sources(sources), translator.encode_targets(targets), strict=True)
    examples = [Example.of(translator, source, target) for source, target in sides]
    if not only_attends(translator.model):
        return False
    with inference(translator.model):
        expected = padded_logits(translator, examples)
        try:
            packed = packed_logits(translator, examples)
        except (RuntimeError, TypeError, ValueError):
            return False
    return bool((packed - expected).abs().max() <= 1e-4 * expected.abs().max())
