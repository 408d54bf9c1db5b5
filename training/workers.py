"""Other machines that work on copies of a model. Importing this does not import torch."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from .models.translator import Translator

Result = TypeVar("Result")


class Workers(Protocol):
    size: int
    """How many pieces of work run at once."""

    def each(self, works: Sequence[Callable[..., Result]]) -> Iterator[Result]:
        """The results in order. Each is pickled, and called with a fresh copy of the model and `progress=`."""
        ...


StartWorkers = Callable[["Translator"], Workers]
