"""The one way from sources to suggestions. Drafts, deliveries, the API, the dashboard and `translate` all take it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from ...training.codes.comparing import listed
from ...training.codes.output import Output
from ..store import trust
from ..text import has_letters
from .checks.checks import check_translation
from .terms import Glossary

Origin = Literal[trust.Origin, "model", "source"]
"""Which of people's texts it is; or the model's; or the source itself, which has nothing to translate."""

_MACHINE_CHECKS = ("number", "copy", "length", "script", "term")
"""Codes and lines are kept while decoding, and each format says what it does with an empty text."""


@dataclass(frozen=True)
class Suggestion:
    text: str
    origin: Origin
    problems: tuple[str, ...] = ()
    """Why a person should check it."""
    confidence: float = 1.0
    """From 0 to 1. For the model's text, it is the expected sentence chrF++."""

    @property
    def is_by_people(self) -> bool:
        return self.origin not in ("model", "source")


Model = Callable[[list[str]], list[Suggestion]]


def suggest(sources: Sequence[str], model: Model, written: Sequence[Suggestion | None] = ()) -> list[Suggestion]:
    """One suggestion for each source. `written` has what people wrote for each, if anything, and that comes first.

    The model is called once, for the distinct sources that are left, and not at all if there are none.
    """
    found = [
        known or (None if has_letters(source) else Suggestion(source, "source"))
        for source, known in zip(sources, written or [None] * len(sources), strict=True)
    ]
    left = list(dict.fromkeys(source for source, each in zip(sources, found, strict=True) if each is None))
    made = dict(zip(left, model(left), strict=True)) if left else {}
    return [each or made[source] for source, each in zip(sources, found, strict=True)]


def checked(
    source: str, output: Output, confidence: float, languages: tuple[str, str], glossary: Glossary | None = None
) -> Suggestion:
    """A model's text with what the checks find in it."""
    findings = check_translation(
        source, output.text, source_lang=languages[0], target_lang=languages[1], glossary=glossary
    )
    problems = [output.problem] if output.problem else []
    if output.problem and not output.text:
        return Suggestion("", "model", tuple(problems), 0.0)
    problems += [f"The model gave no place for {listed(output.placed)}."] if output.placed else []
    problems += [finding.message for finding in findings if finding.code in _MACHINE_CHECKS]
    return Suggestion(output.text, "model", tuple(problems), confidence)
