"""The near match that a task's translator is shown, and whether it makes a better draft than the model's text."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import regex
from rapidfuzz.distance import Indel

from ...selection.words import UNSPACED_LETTER
from ...training.codes.comparing import placeholder_problem
from ..store import segments, units
from ..store.adapting import adapt
from ..store.database import Database
from ..store.projects import Project
from ..text import normalize
from .checks.checks import lines_problem
from .matches import nearest, similarity

LEAST_SHOWN = 0.5
# A match's sentence chrF++ / 100 as a line through its score, which benchmarks/near_drafts.py fits.
INTERCEPT, SLOPE = -0.1, 0.9

_PIECE = regex.compile(rf"{UNSPACED_LETTER}\p{{M}}*|[\w--{UNSPACED_LETTER}]+|\s+|.", regex.V1)


class NearMatch(NamedTuple):
    source: str
    target: str
    score: float
    is_unfinished: bool = False
    """It is the file's own fuzzy entry."""

    @property
    def percent(self) -> int:
        return int(round(100 * self.score, 6))


def of_segments(db: Database, project: Project, segment_ids: Sequence[int]) -> list[NearMatch | None]:
    """The nearest of the memory's pairs and the segment's fuzzy entries. Never a dev or test reference."""
    sources = [segments.by_id(db, segment_id).source for segment_id in segment_ids]
    best = []
    for segment_id, source, found in zip(
        segment_ids, sources, nearest(db, project, sources, least=LEAST_SHOWN), strict=True
    ):
        offers = [NearMatch(each.source, each.target, each.score) for each in found]
        offers += fuzzy_entries(db, segment_id, source)
        best.append(
            max((each for each in offers if each.score >= LEAST_SHOWN), key=lambda each: each.score, default=None)
        )
    return best


def fuzzy_entries(db: Database, segment_id: int, source: str) -> list[NearMatch]:
    """Those that say which source they were written for."""
    entries = units.fuzzy_entries(db, segment_id)
    return [NearMatch(previous, text, similarity(previous, source), is_unfinished=True) for previous, text in entries]


def expected_quality(score: float) -> float:
    """On the scale of the model's confidence."""
    return INTERCEPT + SLOPE * score


def as_draft(project: Project, source: str, match: NearMatch, confidence: float) -> str | None:
    """The match's text, if that is likelier to be right than a machine text of this confidence."""
    adapted = adapt(match.source, match.target, source, project.target_lang)
    text = adapted or match.target
    if placeholder_problem(source, text, project.settings.code_patterns) or lines_problem(source, text):
        return None
    return project.spelling.apply(text) if adapted or expected_quality(match.score) > confidence else None


def note(source: str, match: NearMatch | None) -> str:
    """Plain text, so that it reads the same in a sheet and in Label Studio."""
    if match is None:
        return ""
    kind = "The file's fuzzy entry" if match.is_unfinished else "Memory"
    return f"{kind}, {match.percent}% match: {difference(match.source, source)}\nIts translation: {match.target}"


def difference(old: str, new: str) -> str:
    """The new source with [-what went-] and [+what came+], word by word."""
    was, now = _PIECE.findall(normalize(old)), _PIECE.findall(normalize(new))
    steps = [
        (
            step.tag == "equal",
            "".join(was[step.src_start : step.src_end]),
            "".join(now[step.dest_start : step.dest_end]),
        )
        for step in Indel.opcodes(was, now)
    ]
    # A space between two changes belongs to them, so that a changed phrase stands as one.
    marked = [
        (is_same and not (gone == " " and 0 < at < len(steps) - 1), gone, came)
        for at, (is_same, gone, came) in enumerate(steps)
    ]
    text = ""
    for is_same, run in groupby(marked, key=lambda step: step[0]):
        _, gone, came = zip(*run, strict=True)
        text += "".join(came) if is_same else _marked("-", "".join(gone)) + _marked("+", "".join(came))
    return text


def _marked(sign: str, text: str) -> str:
    return f"[{sign}{text}{sign}]" if text else ""
