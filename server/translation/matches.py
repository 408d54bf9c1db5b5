"""Near matches: people's translations of the sources that are most like a given one."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from ..store import remembered
from ..store.database import Database
from ..store.match_index import Search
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
    with_held_out: bool = False,
    without: Collection[str] = (),
    without_own: bool = False,
) -> list[list[Match]]:
    """For each source, up to `limit` matches that score `least` or more, the nearest first.

    Translations of dev and test sources are left out unless `with_held_out` is set. So are those of the sources in
    `without`, and with `without_own` those of the very source that is looked up.
    """
    if not remembered.has_any(db, project.id):
        return [[] for _ in sources]
    search, barred = Search(db, project.id), set(map(normalize, without))
    best_of = lru_cache(maxsize=100_000)(partial(remembered.best_of, db, with_held_out=with_held_out))

    def matches_of(text: str) -> list[Match]:
        candidates, found = search.candidates(text, least), []
        for start in range(0, len(candidates), COMPARED):
            known = remembered.sources(db, project.id, candidates[start : start + COMPARED].tolist())
            allowed = {
                at: each for at, each in known.items() if each not in barred and not (without_own and each == text)
            }
            more, passed_over = _best(text, allowed, limit, least, best_of)
            found += more
            # Candidates that were retracted or left out must not crowd out those that stand.
            if len(found) >= limit or not (passed_over or len(allowed) < len(known)):
                break
        return sorted(found, key=lambda match: -match.score)[:limit]

    texts = list(map(normalize, sources))
    with db.read():
        matches = {text: matches_of(text) for text in dict.fromkeys(texts)}
    return [matches[text] for text in texts]


def _best(
    text: str, known: dict[int, str], limit: int, least: float, best_of: Callable[[int], remembered.Remembered | None]
) -> tuple[list[Match], bool]:
    """The nearest of the known sources that have a translation, and whether one was passed over for having none."""
    scorer = Levenshtein.normalized_similarity
    ranked = process.extract(text, known, scorer=scorer, processor=str.lower, score_cutoff=least, limit=None)
    found: dict[tuple[str, str], Match] = {}
    passed_over = False
    for source, score, segment_id in sorted(ranked, key=lambda each: (-each[1], each[0] != text)):
        if len(found) == limit:
            break
        if each := best_of(segment_id):
            score = 1.0 if source == text else min(ALMOST, score)
            found.setdefault((source, each.target), Match(each.source, each.target, score, each.translation_id))
        else:
            passed_over = True
    return list(found.values()), passed_over
