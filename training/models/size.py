"""Which models are so large that Riffle saves memory on them."""

from typing import Any

MOST_WEIGHTS_OF_A_SMALL_MODEL = 300_000_000
"""Training all weights takes 16 bytes for each, and the copies that a round holds take 16 more."""


def is_large(model: Any) -> bool:
    return sum(weight.numel() for weight in model.parameters()) > MOST_WEIGHTS_OF_A_SMALL_MODEL
