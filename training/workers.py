"""A cluster's workers, which run functions on copies of a model. Importing this does not import torch."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

if TYPE_CHECKING:
    from .models.translator import Translator

Result = TypeVar("Result")


class Workers(Protocol):
    size: int
    """How many functions run at once."""

    def each(self, works: Sequence[Callable[..., Result]]) -> Iterator[Result]:
        """Call each function with a fresh copy of the model and `progress=`, and yield the results in order.

        The functions and their results are pickled.
        """
        ...


StartWorkers = Callable[["Translator"], Workers]
