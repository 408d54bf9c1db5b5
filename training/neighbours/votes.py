"""The nearest keys vote for the next token, and their votes are mixed with the model's probabilities."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from .store import Neighbours

VOTERS = 8
SHARPNESS = 20.0
"""The votes are a softmax of the cosines times this."""


@dataclass(frozen=True)
class Votes:
    """One row for each row of a decoding step. A row without neighbours has a share of 0."""

    tokens: Tensor
    weights: Tensor
    nearness: Tensor
    """From 0 at the strength's floor to 1 for an identical key."""
    share: Tensor

    def cast_for(self, tokens: Tensor) -> Tensor:
        """The whole vote for each of (rows, n) tokens."""
        return ((tokens[:, :, None] == self.tokens[:, None]) * self.weights[:, None]).sum(2)

    def mixed(self, probabilities: Tensor) -> Tensor:
        """From the model's own, as (rows, vocabulary)."""
        votes = self.share * self.weights
        return (probabilities * (1 - self.share)).scatter_add_(1, self.tokens, votes)


def vote(neighbours: Sequence[Neighbours | None], keys: Tensor) -> Votes:
    """`keys` is (rows, width), with the same number of consecutive rows for each piece."""
    queries, each = unit_length(keys), len(keys) // len(neighbours)
    cosines, tokens = np.full((len(keys), VOTERS), -1, np.float32), np.zeros((len(keys), VOTERS), np.int64)
    strengths = np.zeros((len(keys), 2), np.float32)
    for place, own in enumerate(neighbours):
        if own:
            rows = slice(place * each, (place + 1) * each)
            cosines[rows], tokens[rows] = own.store.search(queries[rows], VOTERS)
            strengths[rows] = own.strength.floor, own.strength.most
    floor, most = torch.from_numpy(strengths).to(keys.device).split(1, dim=1)
    scores = torch.from_numpy(cosines).to(keys.device).clamp_(min=-10)
    nearness = ((scores[:, :1] - floor) / (1 - floor)).clamp_(0, 1)
    return Votes(torch.from_numpy(tokens).to(keys.device), (SHARPNESS * scores).softmax(1), nearness, most * nearness)


def choose(
    votes: Votes | None, first: Tensor, statistics: Tensor, logits_of: Callable[[Tensor], Tensor]
) -> tuple[NDArray[np.int64], NDArray[np.float32]]:
    """A greedy step's tokens and rows of `Generated.steps`, from the model's first choice and (p1, margin, entropy).

    Only that choice or a neighbour's token can win, so `logits_of` is asked for those alone.
    """
    p1 = statistics[:, :1]
    if votes is None:
        return first.cpu().numpy(), torch.cat([statistics, p1, torch.zeros_like(p1)], dim=1).cpu().numpy()
    candidates = torch.cat([first[:, None], votes.tokens], dim=1)
    logits, cast = logits_of(candidates), votes.cast_for(candidates)
    own = p1 * (logits - logits[:, :1]).clamp_(max=0).exp_()
    probability, best = torch.lerp(own, cast, votes.share).max(1, keepdim=True)
    steps = torch.cat([statistics, probability, votes.nearness * cast.gather(1, best)], dim=1)
    return candidates.gather(1, best)[:, 0].cpu().numpy(), steps.cpu().numpy()


def unit_length(keys: Tensor) -> NDArray[np.float32]:
    return functional.normalize(keys.float(), dim=-1).cpu().numpy()
