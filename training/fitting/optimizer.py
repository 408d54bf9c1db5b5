"""Fused AdamW, with a rate for each tensor that follows the size of its weights, and a state that can be kept."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor, nn

MOMENTS = ("step", "exp_avg", "exp_avg_sq")
SMALLEST_SCALE, LARGEST_SCALE = 1 / 16, 64
STATE_FILE = "optimizer.safetensors"


def rate_scales(model: Any) -> dict[Tensor, float]:
    """How many times the learning rate each tensor gets: the size of its weights over that of the median matrix.

    Adam moves every weight by about the same amount, but T5's queries are of size 0.05, its other matrices 0.5 and its
    embeddings 20. A rate that the queries survive leaves the rest almost unchanged (Shazeer and Stern 2018, section 8).
    """
    sizes = {weight: weight.detach().norm().item() / weight.numel() ** 0.5 for weight in model.parameters()}
    matrices = sorted(sizes[module.weight] for module in model.modules() if isinstance(module, nn.Linear))
    median = matrices[len(matrices) // 2] or 1.0
    # Rounding to powers of the root of two leaves few groups, and a group is one kernel launch.
    return {
        weight: 2 ** (round(2 * math.log2(min(max(SMALLEST_SCALE, size / median), LARGEST_SCALE))) / 2)
        for weight, size in sizes.items()
    }


class Optimizer:
    def __init__(self, weights: Mapping[str, Tensor], others: Sequence[Tensor], scales: Mapping[Tensor, float]) -> None:
        """Both `weights` and `others` are trained. Only the state of `weights` is saved for the next round."""
        self.weights, self._all = dict(weights), [*weights.values(), *others]
        # The fused step would copy a matrix that is stored transposed, so it gets a view in the order of storage.
        self._views = {weight: weight.detach().T for weight in self._all if not weight.is_contiguous()}
        groups: dict[float, list[Tensor]] = {}
        for weight in self._all:
            groups.setdefault(scales.get(weight, 1.0), []).append(self._views.get(weight, weight))
        self.adam = torch.optim.AdamW(
            [{"params": group, "scale": scale} for scale, group in groups.items()], weight_decay=0.0, fused=True
        )

    def zero_grad(self) -> None:
        for weight in (*self._all, *self._views.values()):
            weight.grad = None

    def step(self, rate: float) -> None:
        for group in self.adam.param_groups:
            group["lr"] = rate * group["scale"]
        nn.utils.clip_grad_norm_(self._all, 1.0)
        for weight, view in self._views.items():
            view.grad = None if weight.grad is None else weight.grad.T
        self.adam.step()

    def state(self) -> dict[str, Tensor]:
        return {
            f"{name}/{moment}": self._turned(weight, state[moment]).cpu()
            for name, weight in self.weights.items()
            if (state := self.adam.state.get(self._views.get(weight, weight)))
            for moment in MOMENTS
        }

    def resume(self, state: Mapping[str, Tensor]) -> None:
        """A tensor that the state lacks, or that has grown since (by new characters), starts afresh."""
        for name, weight in self.weights.items():
            saved = state.get(f"{name}/exp_avg")
            if saved is not None and saved.shape == weight.shape:
                self.adam.state[self._views.get(weight, weight)] = {
                    moment: self._turned(weight, state[f"{name}/{moment}"]).to(weight.device, copy=True)
                    for moment in MOMENTS
                }

    def _turned(self, weight: Tensor, moment: Tensor) -> Tensor:
        """A moment in the shape of its weight's view, or back."""
        return moment.t().contiguous() if weight in self._views else moment


def write_state(state: Mapping[str, Tensor], checkpoint: Path) -> None:
    partial = checkpoint / f"{STATE_FILE}.partial"
    save_file(dict(state), partial)
    partial.replace(checkpoint / STATE_FILE)


def read_state(checkpoint: str) -> dict[str, Tensor]:
    """Empty for a model that has none, such as the base model."""
    path = Path(checkpoint) / STATE_FILE
    return load_file(path) if path.is_file() else {}


def rate_at(step: int, steps: int, warmup: float, falls: bool = True) -> float:
    """The share of the peak rate at a step counted from 0: a straight rise, then a straight fall to zero or none."""
    rising = int(warmup * steps)
    if step < rising:
        return (step + 1) / (rising + 1)
    return (steps - step) / (steps - rising) if falls else 1.0
