"""Copies of a model's weights, and their running mean (Wortsman et al. 2022, "Model soups")."""

from collections.abc import MutableMapping
from pathlib import Path
from typing import Any

import torch
from torch import Tensor

from ..models.size import is_large
from .stored import StoredWeights

Weights = MutableMapping[str, Tensor]
"""On the CPU, by name. Tied tensors stand once."""


def weights_of(model: Any, scratch: Path | None = None) -> Weights:
    """A large model's copy is kept on the disk that holds the folder `scratch`, if one is given."""
    weights: Weights = StoredWeights(scratch) if scratch and is_large(model) else {}
    for name, weight in model.named_parameters():
        weights[name] = weight.detach().to("cpu", copy=isinstance(weights, dict))
    return weights


@torch.no_grad()
def restore(model: Any, weights: Weights) -> None:
    for name, weight in model.named_parameters():
        weight.copy_(weights[name])


class Soup:
    """The running mean of several models' weights. It takes the room of one model."""

    def __init__(self, scratch: Path | None = None) -> None:
        self.weights: Weights = {}
        self.ingredients: list[str] = []
        self._scratch = scratch

    @torch.no_grad()
    def add(self, name: str, model: Any) -> None:
        self.ingredients.append(name)
        if not self.weights:
            self.weights = weights_of(model, self._scratch)
            return
        for key, weight in model.named_parameters():
            self.weights[key] = self.weights[key].lerp_(weight.cpu(), 1 / len(self.ingredients))

    @torch.no_grad()
    def blend_into(self, model: Any) -> None:
        """Make the model what the soup would be with the model added."""
        for key, weight in model.named_parameters():
            weight.copy_(self.weights[key].lerp(weight.cpu(), 1 / (len(self.ingredients) + 1)))

    def adopt(self, name: str, blended: Any) -> None:
        self.ingredients.append(name)
        self.weights = {}  # Free the old copy before making the new one.
        self.weights = weights_of(blended, self._scratch)
