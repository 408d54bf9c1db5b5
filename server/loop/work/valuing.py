"""Works out how much error the documents would keep if each free segment were left to the machine."""

import time
from collections.abc import Sequence
from statistics import fmean

from ....selection import count_words
from ....selection.documents import Needs
from ....selection.registry import DECODING_SHORTLIST
from ...store import priorities
from ...store.estimates import Estimate
from ...store.projects import Project
from ...text import digest
from ...translation import memory
from ..context import Loop
from ..models.estimating import characters, estimate
from . import budget, planning

TIMED_CHUNK = 256


def needs(loop: Loop, project: Project, ids: Sequence[int], texts: Sequence[str], *, stores: bool = True) -> Needs:
    db, settings = loop.db, project.settings
    most = DECODING_SHORTLIST if settings.shortlist_size is None else settings.shortlist_size or None
    found, occurrences = (
        expected(loop, project, ids, texts, most, stores),
        priorities.weighted_occurrences(db, project.id),
    )
    errors = [
        each.characters * (1 - each.confidence) * occurrences.get(segment_id, 1)
        for segment_id, each in zip(ids, found, strict=True)
    ]
    rate = budget.usual_rate(settings, "translate") if settings.budget_money is not None else None
    costs = [
        rate.price(words) / rate.price(1) if rate and rate.per_sentence else words for words in map(count_words, texts)
    ]
    return Needs(errors, costs, planning.progress(db, project).share)


def expected(
    loop: Loop, project: Project, ids: Sequence[int], texts: Sequence[str], most: int | None, stores: bool = True
) -> list[Estimate]:
    """For each segment, of the text that a delivery would give it now.

    The model translates a sample of at most `most`, and the others count as the sample's average.
    """
    sources = {segment_id: text for segment_id, text in zip(ids, texts, strict=True) if any(map(str.isalpha, text))}
    sample = sorted(sources, key=lambda segment_id: digest(sources[segment_id]))[:most]
    written = {
        segment_id: Estimate(characters(each.text), each.confidence)
        for segment_id, each in zip(sample, memory.drafts_of(loop.db, project, sample), strict=True)
        if each
    }
    found = written | _in_time(loop, project, [each for each in sample if each not in written], stores)
    sizes = [each.characters for each in found.values()]
    ratio = sum(sizes) / sum(characters(sources[segment_id]) for segment_id in found) if found else 1.0
    usual = fmean([each.confidence for each in found.values()], sizes) if any(sizes) else 0.0
    return [
        found.get(segment_id) or Estimate(round(characters(text) * ratio), usual if segment_id in sources else 1.0)
        for segment_id, text in zip(ids, texts, strict=True)
    ]


def _in_time(loop: Loop, project: Project, ids: list[int], stores: bool) -> dict[int, Estimate]:
    if (seconds := project.settings.shortlist_seconds) is None:
        return estimate(loop, project, ids, stores=stores)
    deadline, found = time.monotonic() + seconds, {}
    for start in range(0, len(ids), TIMED_CHUNK):
        found |= estimate(loop, project, ids[start : start + TIMED_CHUNK], stores=stores)
        if time.monotonic() > deadline:
            break
    return found
