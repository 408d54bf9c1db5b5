"""What a model makes of one source."""

from dataclasses import dataclass, field

from ..decoding.certainty import Certainty


@dataclass(frozen=True)
class Output:
    text: str
    """The translation, with exactly the codes of its source."""
    placed: tuple[str, ...] = ()
    """The codes that the model did not place, so that they were put in by position. A person should check them."""
    certainty: Certainty = field(default=Certainty(), compare=False)
    problem: str = ""
    """Why a language model's reply was not a clean translation."""
