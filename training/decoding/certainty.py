"""How sure a model was of what it wrote. Importing this does not import torch."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True)
class Certainty:
    """Statistics of the tokens that were written, end tokens included. With no tokens there is nothing to doubt."""

    tokens: int = 0
    mean_log_probability: float = 0.0
    """In nats, with the neighbours' votes mixed in."""
    least_log_probability: float = 0.0
    mean_margin: float = 1.0
    """Between the two likeliest tokens, by the model alone."""
    mean_entropy: float = 0.0
    """In nats, by the model alone."""
    mean_support: float = 0.0
    """From 0 to 1: how near the neighbours were, times their vote for the token. It is 0 with no memory."""
    mean_probability: float = 1.0
    is_known: bool = True
    """False if the model's API gives no probabilities."""

    @staticmethod
    def of_all(parts: Iterable["Certainty"]) -> "Certainty":
        """That of a text which was written in these parts."""
        if UNKNOWN in (parts := list(parts)):
            return UNKNOWN
        written = [part for part in parts if part.tokens]
        if not (tokens := sum(part.tokens for part in written)):
            return Certainty()
        return Certainty(
            tokens,
            sum(part.tokens * part.mean_log_probability for part in written) / tokens,
            min(part.least_log_probability for part in written),
            sum(part.tokens * part.mean_margin for part in written) / tokens,
            sum(part.tokens * part.mean_entropy for part in written) / tokens,
            sum(part.tokens * part.mean_support for part in written) / tokens,
            sum(part.tokens * part.mean_probability for part in written) / tokens,
        )


UNKNOWN = Certainty(is_known=False)


class Written(NamedTuple):
    """What a back end wrote for one text."""

    text: str
    certainty: Certainty = Certainty()
