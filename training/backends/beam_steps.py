"""Steers each step of a beam search and keeps its statistics, so that the winner needs no second pass."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from transformers import LogitsProcessor

from ..neighbours.store import Neighbours
from ..neighbours.votes import vote
from .generic.keys import KeyReader
from .tokens import STATISTICS


class BeamSteps(LogitsProcessor):
    """Mixes in the neighbours of each piece, then applies the steering, which so takes their votes as the model's."""

    def __init__(
        self, beam: int, neighbours: Sequence[Neighbours | None], keys: KeyReader, steering: Sequence[LogitsProcessor]
    ) -> None:
        self._neighbours, self._keys = neighbours, keys
        self._candidates, self._steering = 2 * beam, steering
        self._steps: list[tuple[NDArray[np.int64], NDArray[np.float32], NDArray[np.float32]]] = []

    def __call__(self, input_ids: Tensor, scores: Tensor) -> Tensor:
        probabilities = scores.softmax(-1)
        p1, p2 = probabilities.topk(2).values.T
        statistics = torch.stack([p1, p1 - p2, torch.special.entr(probabilities).sum(-1)], dim=1)
        votes = vote(self._neighbours, self._keys.last_position()) if any(self._neighbours) else None
        if votes:
            probabilities = votes.mixed(probabilities)
            scores = probabilities.log().masked_fill_(scores.isneginf(), -torch.inf)
        for steer in self._steering:
            scores = steer(input_ids, scores)  # pyright: ignore[reportArgumentType]
        # A search goes on only with a beam's best few tokens.
        tokens = scores.topk(min(self._candidates, scores.shape[1])).indices
        chances = probabilities.gather(1, tokens)
        chances = torch.stack([chances, votes.nearness * votes.cast_for(tokens) if votes else 0 * chances], dim=2)
        self._steps.append((tokens.cpu().numpy(), chances.cpu().numpy(), statistics.cpu().numpy()))
        return scores

    def along(self, beams: Sequence[int], tokens: Sequence[int], first_step: int) -> NDArray[np.float32]:
        """The `Generated.steps` of an output, given the beam that each of its tokens continued."""
        steps = np.zeros((len(tokens), STATISTICS), np.float32)
        for row, beam, token, step in zip(steps, beams, tokens, self._steps[first_step:], strict=False):
            candidates, chances, statistics = (values[beam] for values in step)
            row[:3], row[3:] = statistics, chances[candidates == token].sum(0)
        return steps
