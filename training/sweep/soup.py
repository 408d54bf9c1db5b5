"""Copies of a model's weights, and their running mean (Wortsman et al. 2022, "Model soups")."""

from typing import Any

import torch
from torch import Tensor

Weights = dict[str, Tensor]
"""On the CPU, by name. Tied tensors stand once."""


def weights_of(model: Any) -> Weights:
    return {name: weight.detach().to("cpu", copy=True) for name, weight in model.named_parameters()}


@torch.no_grad()
def restore(model: Any, weights: Weights) -> None:
    for name, weight in model.named_parameters():
        weight.copy_(weights[name])


class Soup:
    """The running mean of several models' weights. It takes the memory of one model."""

    def __init__(self) -> None:
        self.weights: Weights = {}
        self.ingredients: list[str] = []

    @torch.no_grad()
    def add(self, name: str, model: Any) -> None:
        self.ingredients.append(name)
        if not self.weights:
            self.weights = weights_of(model)
            return
        for key, weight in model.named_parameters():
            self.weights[key].lerp_(weight.cpu(), 1 / len(self.ingredients))

    @torch.no_grad()
    def blend_into(self, model: Any) -> None:
        """Make the model what the soup would be with the model added."""
        for key, weight in model.named_parameters():
            weight.copy_(self.weights[key].lerp(weight.cpu(), 1 / (len(self.ingredients) + 1)))

    def adopt(self, name: str, blended: Any) -> None:
        self.ingredients.append(name)
        self.weights.clear()
        self.weights = weights_of(blended)
