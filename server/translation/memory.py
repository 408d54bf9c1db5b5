"""What people have written for a source, as a suggestion. `store.trust` chooses among their texts."""

from collections.abc import Sequence

from ...training.codes.comparing import placeholder_problem
from ..store import segments, trust
from ..store.database import Database
from ..store.projects import Project
from ..store.trust import Choice
from ..text import normalize
from .checks.checks import lines_problem
from .pipeline import Suggestion

UNSURE = 0.5
"""The confidence of a text that nobody has vouched for. It is not estimated."""
_DOUBTS: dict[trust.Origin, str] = {
    "other_context": "It was translated for another context.",
    "memory": "It comes from the translation memory.",
    "suspect": "The translator's answer waits for a verdict as suspect.",
    "unfinished": "The file's own translation is not finished.",
}


def confidence_of(choice: Choice) -> float:
    return UNSURE if choice.origin in ("suspect", "unfinished") else 1.0


def as_suggestion(project: Project, choice: Choice, source: str, also_source: str | None = None) -> Suggestion:
    """The file's own text is never respelled, and neither it nor a lead's correction is second-guessed."""
    doubt = _DOUBTS.get(choice.origin)
    confidence = confidence_of(choice)
    if choice.origin in ("correction", "file", "unfinished"):
        return Suggestion(choice.text, choice.origin, (doubt,) if doubt else (), confidence)
    codes = placeholder_problem(source, choice.text, project.settings.code_patterns, also_source)
    adapted = choice.adapted_from and f"It was adapted from the translation of “{normalize(choice.adapted_from):.200}”."
    problems = filter(None, (doubt, adapted, codes, lines_problem(source, choice.text)))
    return Suggestion(project.spelling.apply(choice.text), choice.origin, tuple(problems), confidence)


def of_sources(db: Database, project: Project, sources: Sequence[str]) -> list[Suggestion | None]:
    """For sources with no file or context of their own."""
    # A source that files hold only in contexts is matched through one of those.
    found = {source: segments.with_source(db, project.id, source) for source in sources}
    nearest = {
        source: next((each for each in known if each.key == segments.key_of(source)), known[0])
        for source, known in found.items()
        if known
    }
    chosen = trust.of_segments(db, {segment.id for segment in nearest.values()})
    new = [source for source in found if source not in nearest]
    made = dict(zip(new, trust.for_new_sources(db, project, new), strict=True))

    def written(source: str) -> Suggestion | None:
        if source in made:
            return (choice := made[source]) and as_suggestion(project, choice, source)
        choices = [choice for _, choice in chosen[nearest[source].id] if choice]
        if (best := min(choices, key=lambda choice: choice.rank, default=None)) is None:
            return None
        if best.origin not in ("suspect", "unfinished") and nearest[source].key != segments.key_of(source):
            best = best._replace(origin="other_context")
        return as_suggestion(project, best, source)

    return list(map(written, sources))


def drafts_of(db: Database, project: Project, segment_ids: Sequence[int]) -> list[Suggestion | None]:
    """For each segment, the best that the units which still need a translation have."""
    chosen = trust.of_segments(db, segment_ids)

    def written(segment_id: int) -> Suggestion | None:
        unfinished = [choice for _, choice in chosen[segment_id] if choice and not choice.is_finished]
        if (best := min(unfinished, key=lambda choice: choice.rank, default=None)) is None:
            return None
        return as_suggestion(project, best, segments.by_id(db, segment_id).source)

    return list(map(written, segment_ids))
