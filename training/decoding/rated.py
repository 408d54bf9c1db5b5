"""What a model thinks of a translation that it is shown. Importing this does not import torch."""

from typing import NamedTuple


class RatedToken(NamedTuple):
    start: int
    """Its place in the translation, after any space."""
    text: str
    """Empty for a token that is only a space, or a part of a character."""
    log_probability: float
    likeliest: tuple[str, ...]
    """What the model would rather write there. One that starts a word has a space before it."""
