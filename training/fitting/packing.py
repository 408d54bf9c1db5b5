"""Batches without padding. Tokens stand in one flat run, and are laid out by sentence only for attention."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..models.translator import Translator
from ..results import Pair

IGNORED = -100
_TOKEN_MULTIPLE = 8
"""bfloat16 kernels are compiled per shape, so token counts are rounded up with filler that nothing learns from."""


@dataclass(frozen=True)
class Example:
    source: list[int]
    decoder_input: list[int]
    labels: list[int]
    """The token to predict at each place of `decoder_input`. A forced language token is IGNORED."""
    target_tokens: int


class Side(NamedTuple):
    """The sources or the decoder inputs of a batch."""

    tokens: Tensor
    positions: Tensor
    """Each token's place in its sentence."""
    cells: Tensor
    """Each token's cell in a flattened grid that has a row per sentence."""
    grid: Tensor
    """Each cell's token, as an index into `tokens`."""
    filled: Tensor
    """Which cells of the grid hold a token."""


class Batch(NamedTuple):
    source: Side
    target: Side
    labels: Tensor


def encode(translator: Translator, pairs: Sequence[Pair]) -> tuple[list[Example], list[str]]:
    """The pairs that fit the model, and the sources of those that don't. Nothing is cut."""
    sources = translator.encode_sources([source for source, _ in pairs])
    targets = translator.encode_targets([target for _, target in pairs])
    prefix = list(translator.decoder_prefix)
    examples, too_long = [], []
    for (text, _), source, target in zip(pairs, sources, targets, strict=True):
        decoder_input = prefix + target[:-1]
        if max(len(source), len(decoder_input)) > translator.max_tokens:
            too_long.append(text)
        else:
            examples.append(Example(source, decoder_input, [IGNORED] * (len(prefix) - 1) + target, len(target)))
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


def pack(examples: Sequence[Example], device: torch.device) -> Batch:
    source = _side([example.source for example in examples])
    target = _side([example.decoder_input for example in examples])
    labels = list(chain.from_iterable(example.labels for example in examples))
    labels += [IGNORED] * (len(target[0]) - len(labels))

    def move(array: np.ndarray) -> Tensor:
        return torch.from_numpy(array).to(device, non_blocking=device.type == "cuda")

    return Batch(Side(*map(move, source)), Side(*map(move, target)), move(np.array(labels, dtype=np.int64)))


def _side(rows: Sequence[list[int]]) -> list[np.ndarray]:
    lengths = np.array([len(row) for row in rows])
    width = lengths.max()
    filled = np.arange(width) < lengths[:, None]
    cells = np.flatnonzero(filled)
    grid = np.zeros(filled.shape, dtype=np.int64)
    grid[filled] = np.arange(len(cells))
    tokens = np.fromiter(chain.from_iterable(rows), dtype=np.int64)
    filler = (0, -len(cells) % _TOKEN_MULTIPLE)
    return [*(np.pad(array, filler, mode="edge") for array in (tokens, cells % width, cells)), grid, filled]
