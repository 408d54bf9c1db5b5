"""What a project knows that can help a model with one source. Importing this does not import torch."""

from dataclasses import dataclass


@dataclass(frozen=True)
class TermHint:
    source: str
    """The term as it stands in the source."""
    targets: tuple[str, ...] = ()
    """Its agreed translations in their dictionary forms. Any one will do."""
    forbidden: tuple[str, ...] = ()
    keep: bool = False
    """It is not to be translated."""


@dataclass(frozen=True)
class Strength:
    """The neighbours' share of the next token's probability."""

    floor: float
    """The share is 0 where the nearest neighbour has this cosine or less."""
    most: float
    """The share where it is identical."""


@dataclass(frozen=True)
class Hints:
    examples: tuple[tuple[str, str], ...] = ()
    """People's translations of similar sources, the nearest first."""
    terms: tuple[TermHint, ...] = ()
    strength: Strength | None = None
    """How far the examples steer the decoder. Unset, they do not."""
