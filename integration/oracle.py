"""A simulated translator, who answers from reference translations."""

import random
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from .studio.records import Answer, OutgoingTask

NAME = "oracle"


@dataclass(frozen=True)
class Flaws:
    """The shares of tasks that the oracle skips, gets wrong, and answers with the model's draft untouched."""

    skips: float = 0.0
    errors: float = 0.0
    accepted_drafts: float = 0.0


PERFECT = Flaws()


class Oracle:
    def __init__(self, references: Mapping[str, str], flaws: Flaws = PERFECT, seed: int = 0) -> None:
        self.references, self.flaws, self.seed = references, flaws, seed

    def answer(self, tasks: Iterable[OutgoingTask]) -> list[Answer]:
        """A source with no reference is skipped, as a translator might skip it."""
        texts = ((task, self._text(task)) for task in tasks)
        return [Answer(task.uid, NAME, "translation" if text else "skip", text, NAME, None) for task, text in texts]

    def _text(self, task: OutgoingTask) -> str:
        # Drawn by source, so that with one seed every strategy meets the same translator.
        chance, reference = random.Random(f"{self.seed} {task.source}"), self.references.get(task.source, "")
        draw = chance.random()
        if not reference or (draw := draw - self.flaws.skips) < 0:
            return ""
        if (draw := draw - self.flaws.errors) < 0:
            return _spoiled(reference, chance)
        return (task.draft or "") if draw < self.flaws.accepted_drafts else reference


def _spoiled(reference: str, chance: random.Random) -> str:
    """A third of the words are left out, and one character of what remains is typed twice."""
    words = reference.split()
    left_out = chance.sample(range(len(words)), len(words) // 3)
    text = " ".join(word for index, word in enumerate(words) if index not in left_out)
    at = chance.choice([index for index, character in enumerate(text) if character != " "])
    return text[: at + 1] + text[at:]
