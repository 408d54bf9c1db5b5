"""The size, precision and padding of a batch to decode, and smaller batches when memory runs out."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ..decoding.pieces import Piece, Result
from ..decoding.settings import Precision
from ..devices import is_out_of_memory, supports_bf16
from ..errors import ModelError
from ..fitting.examples import Example
from ..models.size import is_large

_CPU_TOKENS, _GPU_TOKENS = 4096, 65536
_SHORTEST = 24
_MASKED = -1e30


def decoding_dtype(precision: Precision, device: torch.device) -> torch.dtype:
    if precision == "auto":
        return torch.bfloat16 if device.type == "cuda" and supports_bf16(device) else torch.float32
    return getattr(torch, precision)


def token_budget(requested: int | None, model: Any) -> int:
    """A CPU is at full speed by about 100 rows. A GPU wants thousands, and backs off if they don't fit.

    A process that runs out of the CPU's memory is killed before it can back off, so there a large model gets fewer.
    """
    if model.device.type == "cuda":
        return requested or _GPU_TOKENS
    return requested or (_CPU_TOKENS // 2 if is_large(model) else _CPU_TOKENS)


def row_cost(piece: Piece) -> int:
    """Short rows count for more than their tokens: each still needs scores for the whole vocabulary."""
    return max(len(piece.tokens), _SHORTEST)


def batches(pieces: Sequence[Piece], indices: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """Indices of pieces of like length, within `tokens` once padded. Longest first, to run out of memory early."""
    order = sorted(indices, key=lambda index: -len(pieces[index].tokens))
    start = 0
    while start < len(order):
        rows = max(1, tokens // row_cost(pieces[order[start]]))
        yield order[start : start + rows]
        start += rows


def example_batches(examples: Sequence[Example], indices: Sequence[int], tokens: int) -> Iterator[list[int]]:
    """The same for pairs, by their longer side."""
    return batches([Piece(0, max(one.source, one.decoder_input, key=len), 0) for one in examples], indices, tokens)


class Padded:
    """A padded batch of sources, with the indices that convert between it and a flat run of its real tokens."""

    def __init__(self, pieces: Sequence[Piece], pad_id: int, device: torch.device) -> None:
        lengths = torch.tensor([len(piece.tokens) for piece in pieces])
        width = int(lengths.max())
        rows = [piece.tokens + [pad_id] * (width - len(piece.tokens)) for piece in pieces]
        self.tokens = torch.tensor(rows, device=device)
        self.real = (torch.arange(width) < lengths[:, None]).to(device)
        self.bias = torch.where(self.real, 0.0, _MASKED)[:, None, None, :]
        self.places = self.real.flatten().nonzero()[:, 0]
        self.origins = self.real.flatten().cumsum(0) - 1

    def spread(self, values: Tensor) -> Tensor:
        """(real tokens, width) as (rows * length, width). Padding repeats its row's last token."""
        return values.index_select(0, self.origins)

    def means(self, states: Tensor) -> NDArray[np.float32]:
        """Each row's mean over its real tokens."""
        weights = self.real / self.real.sum(1, keepdim=True)
        return (weights[:, None] @ self.spread(states).view(*self.real.shape, -1))[:, 0].cpu().numpy()


def backing_off(
    run: Callable[[list[int], int], Iterator[tuple[int, Result]]], count: int, budget: int
) -> Iterator[tuple[int, Result]]:
    """Yields from `run(indices, budget)`. When the GPU's memory runs out, runs the rest at half the budget."""
    left = set(range(count))
    while left:
        try:
            for index, result in run(sorted(left), budget):
                left.remove(index)
                yield index, result
        except Exception as error:
            if not is_out_of_memory(error):
                raise
            if budget <= _SHORTEST:
                raise ModelError(
                    "The device ran out of memory while decoding one segment. Free its memory, or use a smaller model."
                ) from None
            budget //= 2
