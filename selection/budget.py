from dataclasses import dataclass

from .errors import SelectionError


@dataclass(frozen=True)
class Budget:
    """The most that one selection may cost. Where both limits are set, both hold."""

    sentences: int | None = None
    words: int | None = None

    def __post_init__(self) -> None:
        for unit, limit in (("sentences", self.sentences), ("words", self.words)):
            if limit is not None and limit < 0:
                raise SelectionError(f"A budget of {limit} {unit} is negative. Give 0 or more.")

    def allows(self, sentences: int, words: int) -> bool:
        return (self.sentences is None or sentences <= self.sentences) and (self.words is None or words <= self.words)
