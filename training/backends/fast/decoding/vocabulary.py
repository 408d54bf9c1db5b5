"""The output layer, reduced at once to the next token and three numbers about its distribution."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor
from torch.nn import functional

from .linear import product

_GROUP = 128
_NEVER = -1e30  # Finite, so that a probability of 0 times its logit is 0.
_CPU_BLOCK, _GPU_BLOCK = 4096, 32768
_LOG2_E = math.log2(math.e)


class Vocabulary:
    """Works on a block of tokens at a time, so that the scores stay in a CPU's cache and are never all held.

    Logits are in bits until the end, which lets `exp2` take them as they are.
    """

    def __init__(
        self,
        weight: Tensor,
        bias: Tensor | None,
        input_scale: float,
        banned: Sequence[int],
        dtype: torch.dtype,
        in_place: bool = False,
    ) -> None:
        size = len(weight)
        offsets = torch.full((size + -size % _GROUP,), _NEVER, device=weight.device)
        offsets[:size] = 0 if bias is None else bias.flatten() * _LOG2_E
        offsets[list(banned)] = _NEVER
        self._block = _CPU_BLOCK if weight.is_cpu else _GPU_BLOCK
        self._products = [
            product(_padded(rows, len(own)), own, dtype, in_place)
            for rows, own in zip(weight.split(self._block), offsets.split(self._block), strict=True)
        ]
        self._input_scale = input_scale * _LOG2_E
        self._weight, self._offsets = weight, offsets

    def __call__(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's likeliest token, and its (p1, p1 - p2, entropy in nats)."""
        hidden = hidden * self._input_scale
        blocks = zip(*(_reduce(logits(hidden).float()) for logits in self._products), strict=True)
        peaks, leaders, *sums = blocks
        firsts, masses, moments = (torch.stack(values, dim=1) for values in sums)
        tokens, first, second = self._top_two(torch.cat(peaks, dim=1), torch.stack(leaders, dim=1))
        gaps = firsts - first[:, None]
        shares = gaps.exp2()
        mass = (shares * masses).sum(1)
        moment = (shares * (moments + gaps * masses)).sum(1) / _LOG2_E
        p1 = 1 / mass
        return tokens, torch.stack([p1, p1 * (1 - (second - first).exp2()), mass.log() - moment * p1], dim=1)

    def logits(self, hidden: Tensor) -> Tensor:
        """Those of every token, in nats. The padding after the last token is never likely."""
        hidden = hidden * self._input_scale
        return torch.cat([logits(hidden).float() for logits in self._products], dim=1).div_(_LOG2_E)

    def logits_of(self, hidden: Tensor, tokens: Tensor) -> Tensor:
        """The logits of a few tokens for each row, in nats."""
        products = (self._weight[tokens].float() * hidden[:, None]).sum(2)
        return (products * self._input_scale + self._offsets[tokens]) / _LOG2_E

    def _top_two(self, peaks: Tensor, leaders: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """The best token and the two best logits. The second is in the best group, or is another group's peak."""
        group = peaks.argmax(1, keepdim=True)
        members = leaders[torch.arange(len(peaks), device=peaks.device), group[:, 0] * _GROUP // self._block]
        first, member = members.max(1, keepdim=True)
        second = torch.maximum(peaks.scatter_(1, group, _NEVER).amax(1), members.scatter_(1, member, _NEVER).amax(1))
        return (group * _GROUP + member)[:, 0], first[:, 0], second


def _padded(rows: Tensor, length: int) -> Tensor:
    return rows if len(rows) == length else functional.pad(rows, (0, 0, 0, length - len(rows)))


def _reduce(logits: Tensor) -> tuple[Tensor, ...]:
    """Each group's peak, the best group's logits, the best logit, and the sums of 2^z and z 2^z below that.

    Groups, because `amax` is vectorised and `topk` is not.
    """
    groups = logits.view(len(logits), -1, _GROUP)
    peaks = groups.amax(2)
    first, best = peaks.max(1)
    leaders = groups[torch.arange(len(logits), device=logits.device), best]
    shifted = logits.sub_(first[:, None])
    weights = shifted.exp2()
    return peaks, leaders, first, weights.sum(1), shifted.mul_(weights).sum(1)
