"""Dropout whose masks depend on the segment and its seed alone: not on the batch, the device or torch's generator."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np
import torch
from torch import Tensor

USUAL_RATE = 0.1
"""For a model that has no dropout of its own, whose dropout decodes would otherwise all be the same."""
_OFFSET_BITS = 20
WIDEST = 1 << 17
# Odd constants with well-mixed bits. Products wrap around in int64, as a multiplicative hash wants.
_POSITION, _SITE, _MIX = 0x2545F4914F6CDD1D, 0x9E3779B97F4A7C, 0x5851F42D4C957F2D


@dataclass(frozen=True)
class Rates:
    hidden: float = 0.0
    attention: float = 0.0
    activation: float = 0.0
    output: float = 0.0


@dataclass(frozen=True)
class Dropout:
    """The masks of a run of tokens. Each is a window into one fixed random sequence, at a hashed offset."""

    rates: Rates
    keys: Tensor

    @staticmethod
    def of(rates: Rates, seeds: Tensor, positions: Tensor) -> "Dropout":
        return Dropout(rates, seeds + positions * _POSITION)

    def at(self, site: int) -> "Dropout":
        """The masks of the same tokens at another place in the network."""
        return replace(self, keys=self.keys ^ (site * _SITE % 2**63)) if self.rates.hidden else self

    def rows(self, rows: slice | Tensor) -> "Dropout":
        return replace(self, keys=self.keys[rows]) if self.rates.hidden else self

    def __call__(self, values: Tensor, rate: float) -> Tensor:
        """Drops from (tokens, width)."""
        return values * self._masks(values.shape[1], rate) if rate else values

    def attention(self, weights: Tensor) -> Tensor:
        """Drops from (rows, heads, queries, keys)."""
        if not self.rates.attention:
            return weights
        rows, heads, queries, keys = weights.shape
        # Keys vary slowest within a window, so padding only lengthens it.
        masks = self._masks(keys * heads, self.rates.attention).view(rows, queries, keys, heads)
        return weights * masks.permute(0, 3, 1, 2)

    def _masks(self, width: int, rate: float) -> Tensor:
        offsets = (self.keys * _MIX >> (64 - _OFFSET_BITS)) & ((1 << _OFFSET_BITS) - 1)
        return _sequence(rate, self.keys.device).unfold(0, width, 1)[offsets]


@lru_cache(maxsize=8)
def _sequence(rate: float, device: torch.device) -> Tensor:
    kept = np.random.default_rng(0).random((1 << _OFFSET_BITS) + WIDEST) >= rate
    return torch.tensor(kept / (1 - rate), dtype=torch.float32, device=device)
