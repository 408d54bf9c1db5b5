"""The output layer, reduced at once to the next token and three numbers about its distribution."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from .linear import product

_GROUP = 128
_NEVER = -1e30  # Finite, so that a probability of 0 times its logit is 0.
_CPU_SLICE, _GPU_SLICE = 1 << 18, 1 << 26
_LOG2_E = math.log2(math.e)


class Vocabulary:
    def __init__(
        self, weight: Tensor, bias: Tensor | None, input_scale: float, banned: Sequence[int], dtype: torch.dtype
    ) -> None:
        size, spare = len(weight), -len(weight) % _GROUP
        offsets = torch.zeros(size + spare, device=weight.device)
        if bias is not None:
            offsets[:size] = bias.flatten()
        offsets[[*banned, *range(size, size + spare)]] = _NEVER
        if spare:
            weight = torch.nn.functional.pad(weight, (0, 0, 0, spare))
        self._logits = product(weight, offsets, dtype)
        self._input_scale = input_scale
        # On a CPU, the passes over a slice of rows stay in the cache.
        self._slice_rows = max(2, (_CPU_SLICE if weight.is_cpu else _GPU_SLICE) // size)

    def __call__(self, hidden: Tensor) -> tuple[Tensor, Tensor]:
        """Each row's likeliest token, and its (p1, p1 - p2, entropy in nats)."""
        logits = self._logits(hidden * self._input_scale)
        tokens, first, second = _top_two(logits)
        mass, moment = torch.cat([*map(_moments, logits.split(self._slice_rows), first.split(self._slice_rows))], dim=1)
        p1 = 1 / mass
        return tokens, torch.stack([p1, p1 * (1 - (second - first).exp()), mass.log() - moment * p1], dim=1)


def _top_two(logits: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The best token and the two best logits. `amax` is vectorised where `topk` is not, so find the group first."""
    groups = logits.view(len(logits), -1, _GROUP)
    peaks = groups.amax(-1)
    group = peaks.argmax(-1, keepdim=True)
    members = groups[torch.arange(len(logits), device=logits.device), group[:, 0]]
    first, member = members.max(-1, keepdim=True)
    second = torch.maximum(peaks.scatter_(1, group, _NEVER).amax(-1), members.scatter_(1, member, _NEVER).amax(-1))
    return (group * _GROUP + member)[:, 0], first[:, 0].float(), second.float()


def _moments(logits: Tensor, peak: Tensor) -> Tensor:
    """The sums of exp(z) and of z exp(z) for z = logits - peak. In base 2, where torch's exponential is fastest."""
    shifted = (logits - peak[:, None]).mul_(_LOG2_E)
    weights = shifted.exp2()
    return torch.stack([weights.sum(-1), shifted.mul_(weights).sum(-1) / _LOG2_E])
