"""What Riffle asks of a language model that it can only send prompts to."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Literal, Protocol

from ..decoding.certainty import UNKNOWN, Certainty

Message = tuple[Literal["system", "user", "assistant"], str]


@dataclass(frozen=True)
class Prompt:
    messages: tuple[Message, ...]
    most_tokens: int
    """Of the reply."""
    needs_probabilities: bool = False
    """A remembered reply without them will not do."""


@dataclass(frozen=True)
class Reply:
    text: str
    ending: Literal["finished", "cut off", "refused", "too long"] = "finished"
    """`too long` means that the prompt did not fit the model."""
    certainty: Certainty = UNKNOWN


class Chat(Protocol):
    def ask(self, prompts: Sequence[Prompt]) -> Iterator[tuple[int, Reply]]:
        """Yields each prompt's index with its reply, in any order."""
        ...


def certainty_of(tokens: Sequence[tuple[float, Sequence[float]]]) -> Certainty:
    """From the log probabilities of each written token and of the few likeliest. The entropy is of those few alone."""
    if not tokens or any(len(likeliest) < 2 for _, likeliest in tokens):
        return UNKNOWN
    written = [own for own, _ in tokens]
    ranked = [sorted(likeliest, reverse=True) for _, likeliest in tokens]
    return Certainty(
        tokens=len(tokens),
        mean_log_probability=fmean(written),
        least_log_probability=min(written),
        mean_margin=fmean(math.exp(first) - math.exp(second) for first, second, *_ in ranked),
        mean_entropy=fmean(-sum(math.exp(each) * each for each in likeliest) for likeliest in ranked),
        mean_probability=fmean(map(math.exp, written)),
    )
