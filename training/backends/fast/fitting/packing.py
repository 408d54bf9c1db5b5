"""Batches without padding. Tokens stand in one flat run, and are laid out by sentence only for attention."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from ....fitting.examples import IGNORED, Example

_TOKEN_MULTIPLE = 8
"""bfloat16 kernels are compiled per shape, so token counts are rounded up with filler that nothing learns from."""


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
