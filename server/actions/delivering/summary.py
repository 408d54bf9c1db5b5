"""The two figures that a delivery leads with: its expected quality, and the share that is people's."""

from collections.abc import Iterable
from dataclasses import dataclass

from pydantic import BaseModel, Field

from ....selection import count_words
from ...loop.models.estimating import characters
from ...text import has_letters
from ...translation.pipeline import Suggestion


class Summary(BaseModel):
    expected_chrf: float | None = Field(
        default=None,
        description="People's finished text counts as right, a machine text by its confidence, and an untranslated "
        "unit as wrong. None if Riffle cannot tell.",
    )
    people_share: float | None = Field(default=None, description="Of the source words, from 0 to 1.")


@dataclass
class Tally:
    words: int = 0
    people_words: int = 0
    characters: int = 0
    error: float = 0
    can_tell: bool = True

    def add(self, source: str, suggestion: Suggestion, *, is_left_out: bool, trusts_confidence: bool) -> None:
        if not has_letters(source):
            return
        words, size = count_words(source), characters(suggestion.text)
        if not suggestion.is_by_people:
            size = max(size, characters(source))
            self.can_tell &= trusts_confidence or is_left_out
        self.words += words
        self.people_words += words * suggestion.is_by_people
        self.characters += size
        self.error += size * (1 if is_left_out else 1 - suggestion.confidence)


def summary_of(tallies: Iterable[Tally]) -> Summary:
    tallies = list(tallies)
    if not (words := sum(each.words for each in tallies)):
        return Summary()
    chrf = 100 * (1 - sum(each.error for each in tallies) / max(1, sum(each.characters for each in tallies)))
    return Summary(
        expected_chrf=round(chrf, 1) if all(each.can_tell for each in tallies) else None,
        people_share=round(sum(each.people_words for each in tallies) / words, 4),
    )
