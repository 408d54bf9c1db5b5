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
from .checks.checks import check_translation, lines_problem
from .matches import nearest, similarity
from .terms import Glossary

LEAST_SHOWN = 0.5
WATCHED = 3
"""The model draws on more than the nearest match, so a change among this many is reason to draft again."""
# A match's sentence chrF++ / 100 as a line through its score, which benchmarks/near_drafts.py fits.
INTERCEPT, SLOPE = -0.34, 1.19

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

    @property
    def heading(self) -> str:
        kind = "The file's fuzzy entry" if self.is_unfinished else "Memory"
        return f"{kind}, {self.percent}% match"


def of_segments(db: Database, project: Project, segment_ids: Sequence[int]) -> list[list[NearMatch]]:
    """Of the memory's pairs and each segment's fuzzy entries, the nearest first. Never a dev or test reference."""
    sources, found = [segments.by_id(db, segment_id).source for segment_id in segment_ids], []
    remembered = nearest(db, project, sources, WATCHED, least=LEAST_SHOWN)
    for segment_id, source, matches in zip(segment_ids, sources, remembered, strict=True):
        offers = [NearMatch(each.source, each.target, each.score) for each in matches]
        offers += [each for each in _fuzzy_entries(db, segment_id, source) if each.score >= LEAST_SHOWN]
        found.append(sorted(offers, key=lambda each: -each.score))
    return found


def was_written_for_another(db: Database, segment_id: int, source: str, text: str) -> bool:
    """Whether the text is a fuzzy entry that its file says was made for another source."""
    return any(each.target == text for each in _fuzzy_entries(db, segment_id, source))


def _fuzzy_entries(db: Database, segment_id: int, source: str) -> list[NearMatch]:
    entries = units.fuzzy_entries(db, segment_id)
    found = (NearMatch(previous, text, similarity(previous, source), is_unfinished=True) for previous, text in entries)
    return [each for each in found if each.score < 1]


def expected_quality(score: float) -> float:
    """On the scale of the model's confidence."""
    return INTERCEPT + SLOPE * score


def as_draft(
    project: Project, source: str, match: NearMatch, confidence: float, glossary: Glossary | None = None
) -> str | None:
    """The match's text, if that is likelier to be right than a machine text of this confidence."""
    adapted = adapt(match.source, match.target, source, project.target_lang)
    text = adapted or match.target
    if placeholder_problem(source, text, project.settings.code_patterns) or lines_problem(source, text):
        return None
    findings = check_translation(
        source, text, source_lang=project.source_lang, target_lang=project.target_lang, glossary=glossary
    )
    if any(finding.code == "term" for finding in findings):
        return None
    return project.spelling.apply(text) if adapted or expected_quality(match.score) > confidence else None


def note(source: str, match: NearMatch) -> str:
    """Plain text, for a sheet."""
    return f"{match.heading}: {compared(source, match)}\nIts translation: {match.target}"


def compared(source: str, match: NearMatch) -> str:
    return difference(match.source, source) if match.score < 1 else "the same source, perhaps in another context"


def difference(old: str, new: str) -> str:
    """The new text with [-what went-] and [+what came+], word by word."""
    return "".join(f"[{sign}{text}{sign}]" if sign else text for sign, text in changes(old, new))


def changes(old: str, new: str) -> list[tuple[str, str]]:
    """The stretches of both texts in order, each with "-" if it went, "+" if it came, and "" if it stayed."""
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
    stretches = []
    for is_same, run in groupby(marked, key=lambda step: step[0]):
        _, gone, came = zip(*run, strict=True)
        stretches += [("", "".join(came))] if is_same else [("-", "".join(gone)), ("+", "".join(came))]
    return [(sign, text) for sign, text in stretches if text]
