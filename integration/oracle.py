"""A simulated translator, who answers from reference translations."""

from collections.abc import Iterable, Mapping

from .studio.records import Answer, OutgoingTask

NAME = "oracle"


class Oracle:
    def __init__(self, references: Mapping[str, str]) -> None:
        self.references = references

    def answer(self, tasks: Iterable[OutgoingTask]) -> list[Answer]:
        """A source with no reference is skipped, as a translator might skip it."""
        answers = []
        for task in tasks:
            reference = self.references.get(task.source, "")
            answers.append(Answer(task.uid, NAME, "translation" if reference else "skip", reference, NAME, None))
        return answers
