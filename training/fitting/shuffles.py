"""A shuffle: the seeded order of a run's training data."""

import math
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

from .examples import Example


@dataclass(frozen=True)
class TrainingData:
    """What a round learns from: all of `new` in each epoch, and `replayed` of `earlier`, taken in turn."""

    new: Sequence[Example]
    earlier: Sequence[Example] = ()
    replayed: int = 0

    @property
    def per_epoch(self) -> int:
        return len(self.new) + self.replayed

    def steps(self, epochs: int, batch_size: int) -> int:
        return epochs * math.ceil(self.per_epoch / batch_size)

    def batches(self, epochs: int, batch_size: int, seed: int) -> list[list[Example]]:
        """The order is drawn again for each epoch, and does not depend on the lengths of the sentences."""
        chance = random.Random(seed)
        earlier = chance.sample(self.earlier, len(self.earlier))
        batches = []
        for epoch in range(epochs):
            turn = range(epoch * self.replayed, (epoch + 1) * self.replayed)
            order = [_form(example, epoch + place) for place, example in enumerate(self.new)]
            order += [
                _form(earlier[index % len(earlier)], index // len(earlier) + index % len(earlier)) for index in turn
            ]
            chance.shuffle(order)
            batches += [list(chain(*order[start : start + batch_size])) for start in range(0, len(order), batch_size)]
        return batches


def _form(example: Example, turn: int) -> Sequence[Example]:
    """A pair with codes is learned with stand-ins and raw by turns, so that an exported model takes raw text too."""
    return example.masked if example.masked and turn % 2 == 0 else [example]
