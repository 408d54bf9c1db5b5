"""Works out how much error the documents would keep if each free segment were left to the machine."""

import time
from collections.abc import Sequence

from ....selection import count_words
from ....selection.documents import Needs
from ....selection.registry import DECODING_SHORTLIST
from ...store import priorities, segments
from ...store.estimates import Estimate
from ...store.projects import Project
from ...text import digest, has_letters
from ...translation import memory
from ..context import Loop
from ..models.estimating import characters, estimate
from . import budget, planning

SAMPLE = 500
"""The segments that the model translates to tell how good the files are."""
TIMED_CHUNK = 256


def needs(loop: Loop, project: Project, ids: Sequence[int], texts: Sequence[str], *, stores: bool = True) -> Needs:
    """Of the text that a delivery would give each segment now. One that the model is not asked about is average."""
    db, settings = loop.db, project.settings
    most = DECODING_SHORTLIST if settings.shortlist_size is None else settings.shortlist_size or None
    sources, sample = dict(zip(ids, texts, strict=True)), _sample(ids, texts, most)
    written = {
        segment_id: Estimate(characters(each.text), each.confidence)
        for segment_id, each in zip(sample, memory.drafts_of(db, project, sample), strict=True)
        if each
    }
    made = _in_time(loop, project, [each for each in sample if each not in written], stores)
    usual = sum(map(_error, made.values())) / sum(characters(sources[each]) for each in made) if made else 1.0
    found, occurrences = written | made, priorities.weighted_occurrences(db, project.id)
    errors = [
        (_error(found[each]) if each in found else usual * characters(text)) * occurrences.get(each, 1)
        for each, text in sources.items()
    ]
    rate = budget.usual_rate(settings, "translate") if settings.budget_money is not None else None
    costs = [
        rate.price(words) / rate.price(1) if rate and rate.per_sentence else words for words in map(count_words, texts)
    ]
    return Needs(errors, costs, planning.progress(db, project).share)


def estimate_sample(loop: Loop, project: Project) -> None:
    """Store how good the champion is on a sample of the pool, with what is out or skipped: deliveries hold it too."""
    ids, texts = segments.sample_of_pool(loop.db, project.id, ("free", "taken", "set_aside"), 20 * SAMPLE, 0)
    estimate(loop, project, _sample(ids, texts, SAMPLE))


def _sample(ids: Sequence[int], texts: Sequence[str], most: int | None) -> list[int]:
    """The same segments come first each time, so that their estimates are reused."""
    rows = sorted((digest(text), each) for each, text in zip(ids, texts, strict=True) if has_letters(text))
    return [segment_id for _, segment_id in rows[:most]]


def _error(expected: Estimate) -> float:
    return expected.characters * (1 - expected.confidence)


def _in_time(loop: Loop, project: Project, ids: list[int], stores: bool) -> dict[int, Estimate]:
    if (seconds := project.settings.shortlist_seconds) is None:
        return estimate(loop, project, ids, stores=stores)
    deadline, found = time.monotonic() + seconds, {}
    for start in range(0, len(ids), TIMED_CHUNK):
        found |= estimate(loop, project, ids[start : start + TIMED_CHUNK], stores=stores)
        if time.monotonic() > deadline:
            break
    return found
