"""The one way from sources to suggestions. Drafts, deliveries, the API, the dashboard and `translate` all take it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from ...training.codes.comparing import listed
from ...training.codes.output import Output
from ..store import trust

Origin = Literal[trust.Origin, "model", "source"]
"""Which of people's texts it is; or the model's; or the source itself, which has nothing to translate."""


@dataclass(frozen=True)
class Suggestion:
    text: str
    origin: Origin
    problems: tuple[str, ...] = ()
    """Why a person should check it."""

    @property
    def is_by_people(self) -> bool:
        return self.origin not in ("model", "source")


Model = Callable[[list[str]], list[Output]]


def suggest(sources: Sequence[str], model: Model, written: Sequence[Suggestion | None] = ()) -> list[Suggestion]:
    """One suggestion for each source. `written` has what people wrote for each, if anything, and that comes first.

    The model is called once, for the distinct sources that are left, and not at all if there are none.
    """
    found = [
        known or (None if any(map(str.isalpha, source)) else Suggestion(source, "source"))
        for source, known in zip(sources, written or [None] * len(sources), strict=True)
    ]
    left = list(dict.fromkeys(source for source, each in zip(sources, found, strict=True) if each is None))
    outputs = dict(zip(left, model(left), strict=True)) if left else {}
    return [each or _from_model(outputs[source]) for source, each in zip(sources, found, strict=True)]


def _from_model(output: Output) -> Suggestion:
    if output.placed:
        return Suggestion(output.text, "model", (f"The model gave no place for {listed(output.placed)}.",))
    return Suggestion(output.text, "model")
