"""Training pairs as tokens."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import torch
from torch import Tensor

from ..models.embedding_rows import embedding_modules
from ..models.translator import Translator
from ..results import Pair

IGNORED = -100


@dataclass(frozen=True)
class Example:
    source: list[int]
    decoder_input: list[int]
    labels: list[int]
    """The token to predict at each place of `decoder_input`. A forced language token is IGNORED."""
    target_tokens: int
    masked: tuple["Example", ...] = ()
    """The same pair as the model meets it when it translates: in passages, with stand-ins for its codes."""

    @staticmethod
    def of(translator: Translator, source: list[int], target: list[int]) -> "Example":
        prefix = list(translator.decoder_prefix)
        return Example(source, prefix + target[:-1], [IGNORED] * (len(prefix) - 1) + target, len(target))


def encode(
    translator: Translator, pairs: Sequence[Pair], masked: Mapping[Pair, Sequence[Pair]] | None = None
) -> tuple[list[Example], list[str]]:
    """The pairs that fit the model, and the sources of those that don't. Nothing is cut.

    `masked` has the other form of those pairs that have one.
    """
    sources = translator.encode_sources([source for source, _ in pairs])
    targets = translator.encode_targets([target for _, target in pairs])
    examples, too_long = [], []
    for pair, source, target in zip(pairs, sources, targets, strict=True):
        example = Example.of(translator, source, target)
        if max(len(source), len(example.decoder_input)) > translator.max_tokens:
            too_long.append(pair[0])
        elif masked and pair in masked:
            examples.append(replace(example, masked=tuple(encode(translator, masked[pair])[0])))
        else:
            examples.append(example)
    return examples, too_long


def split(examples: Sequence[Example], most_tokens: int) -> Iterator[list[Example]]:
    """Consecutive parts of at most `most_tokens` tokens. A longer example goes alone."""
    part: list[Example] = []
    tokens = 0
    for example in examples:
        size = len(example.source) + len(example.decoder_input)
        if part and tokens + size > most_tokens:
            yield part
            part, tokens = [], 0
        part.append(example)
        tokens += size
    if part:
        yield part


def seen_rows(model: Any, examples: Sequence[Example]) -> dict[Tensor, Tensor]:
    """For each of the model's embedding tables, the rows of the tokens that the examples hold."""
    seen: dict[Tensor, set[int]] = {}
    for module, field in zip(embedding_modules(model), ("source", "decoder_input", "labels"), strict=True):
        seen.setdefault(module.weight, set()).update(token for example in examples for token in getattr(example, field))
    return {table: torch.tensor(sorted(tokens - {IGNORED}), device=table.device) for table, tokens in seen.items()}
