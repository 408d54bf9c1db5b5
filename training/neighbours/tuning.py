"""Chooses the neighbours' strength by held-out scores. Importing this does not import torch."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from time import thread_time

from ..decoding.hints import Hints, Strength
from ..metrics import Statistics, gain_interval
from ..results import Pair

STRENGTHS = (Strength(0.3, 0.9), Strength(0.5, 0.6), Strength(0.7, 0.9))
SLICE = 25
MOST_SECONDS = 120
"""Of the thread's processor time, so that the verdict does not depend on what else the machine is doing."""


@dataclass(frozen=True)
class Tuning:
    strength: Strength | None
    """None if none was shown to help."""
    pairs: int = 0
    plain_chrf: float = 0.0
    best_chrf: float = 0.0


def tune(
    translate: Callable[[list[str], list[Hints]], list[str]],
    held_out: Sequence[Pair],
    examples: Sequence[tuple[Pair, ...]],
) -> Tuning:
    """The best strength wins only if its gain's 95% paired-bootstrap interval lies above 0.

    `examples` has those of each held-out pair. After `MOST_SECONDS`, the pairs that are done must do.
    """
    outputs: dict[Strength | None, list[str]] = {strength: [] for strength in (None, *STRENGTHS)}
    deadline = thread_time() + MOST_SECONDS
    for start in range(0, len(held_out), SLICE):
        own = range(start, min(start + SLICE, len(held_out)))
        # In one call, the strengths share their batches and their examples' keys.
        sources = [held_out[index][0] for _ in outputs for index in own]
        texts = translate(sources, [Hints(examples[index], strength=strength) for strength in outputs for index in own])
        for place, written in enumerate(outputs.values()):
            written += texts[place * len(own) : (place + 1) * len(own)]
        if thread_time() > deadline:
            break
    references = [target for _, target in held_out[: len(outputs[None])]]
    scores = {strength: Statistics(written, references).score() for strength, written in outputs.items()}
    best = max(STRENGTHS, key=scores.__getitem__)
    wins = gain_interval(outputs[best], outputs[None], references)[0] > 0
    return Tuning(best if wins else None, len(references), scores[None], scores[best])
