"""Keeps the statistics of each step of a beam search, so that the winner needs no second pass."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import LogitsProcessor

from .tokens import STATISTICS


class BeamSteps(LogitsProcessor):
    """Applies the steering itself, so that it sees the scores both before and after."""

    def __init__(self, beam: int, steering: Sequence[LogitsProcessor]) -> None:
        self._candidates, self._steering = 2 * beam, steering
        self._steps: list[tuple[NDArray[np.int64], NDArray[np.float32], NDArray[np.float32]]] = []

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        probabilities = scores.softmax(-1)
        p1, p2 = probabilities.topk(2).values.T
        statistics = torch.stack([p1, p1 - p2, torch.special.entr(probabilities).sum(-1)], dim=1)
        for steer in self._steering:
            scores = steer(input_ids, scores)  # pyright: ignore[reportArgumentType]
        # A search goes on only with a beam's best few tokens.
        tokens = scores.topk(min(self._candidates, scores.shape[1])).indices
        chances = probabilities.gather(1, tokens)
        self._steps.append((tokens.cpu().numpy(), chances.cpu().numpy(), statistics.cpu().numpy()))
        return scores

    def along(self, beams: Sequence[int], tokens: Sequence[int], first_step: int) -> NDArray[np.float32]:
        """The `Generated.steps` of an output, given the beam that each of its tokens continued."""
        steps = np.zeros((len(tokens), STATISTICS), np.float32)
        for row, beam, token, step in zip(steps, beams, tokens, self._steps[first_step:], strict=False):
            candidates, chances, statistics = (values[beam] for values in step)
            row[:3], row[3] = statistics, chances[candidates == token].sum()
        return steps
