"""Near matches: people's translations of the sources that are most like a given one."""

from collections.abc import Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ..store import remembered
from ..store.adapting import shape
from ..store.database import Database
from ..store.match_index import Search, depth
from ..store.projects import Project
from ..text import normalize

COMPARED = 200
"""How many of the index's candidates are compared with a source at a time."""
ALMOST = 0.99


class Match(NamedTuple):
    source: str
    target: str
    score: float
    """The `similarity` of the two sources."""
    translation_id: int


def similarity(first: str, second: str) -> float:
    """1 less the share of characters that must be edited, whatever their case. Only the same text scores 1."""
    first, second = normalize(first), normalize(second)
    return 1.0 if first == second else min(ALMOST, Levenshtein.normalized_similarity(first.lower(), second.lower()))


def nearest(
    db: Database,
    project: Project,
    sources: Sequence[str],
    limit: int = 1,
    *,
    least: float = 0.0,
    without_own: bool = False,
) -> list[list[Match]]:
    """For each source, up to `limit` matches that score `least` or more, the nearest first.

    Translations of dev and test sources are left out. With `without_own`, so are those of the source that is looked
    up, and of any that differs from it only in case, final punctuation, numbers or codes.
    """
    if not remembered.has_any(db, project.id):
        return [[] for _ in sources]
    search = Search(db, project.id)
    best_of = lru_cache(maxsize=100_000)(partial(remembered.best_of, db))

    def matches_of(text: str) -> list[Match]:
        own_shape = shape(text) if without_own else None
        candidates, step, found = search.candidates(text, least), COMPARED * depth(text), {}
        for start in range(0, len(candidates), step):
            known = remembered.sources(db, project.id, candidates[start : start + step].tolist())
            taken = passed_over = 0
            for source, score, segment_id in _ranked(text, known, least):
                if (without_own and shape(source) == own_shape) or not (each := best_of(segment_id)):
                    passed_over += 1
                elif (source, each.target) not in found:
                    found[source, each.target] = Match(each.source, each.target, score, each.translation_id)
                    if (taken := taken + 1) == limit:
                        break
            # Candidates that were retracted or left out must not crowd out those that stand.
            if len(found) >= limit or not passed_over:
                break
        return sorted(found.values(), key=lambda match: -match.score)[:limit]

    texts = list(map(normalize, sources))
    with db.read():
        matches = {text: matches_of(text) for text in dict.fromkeys(texts)}
    return [matches[text] for text in texts]


def _ranked(text: str, known: dict[int, str], least: float) -> list[tuple[str, float, int]]:
    """Each known source with its `similarity` and its segment's id, the nearest first."""
    scorer = Levenshtein.normalized_similarity
    scored = process.extract(text, known, scorer=scorer, processor=str.lower, score_cutoff=least, limit=None)
    ranked = [(source, 1.0 if source == text else min(ALMOST, score), at) for source, score, at in scored]
    return sorted(ranked, key=lambda each: -each[1])
