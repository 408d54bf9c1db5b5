"""The stop rules, and whether anything is left to buy."""

from itertools import islice

from ...selection import Budget, SelectionSettings, count_words, select
from ..store import events, projects, recalls, rounds, segments
from ..store.database import Database
from ..store.projects import Project
from ..text import fingerprint
from ..wording import counted
from .context import Loop
from .forecast import has_plateaued
from .points import comparable, level_reached, standing
from .work import budget, completing, picking

MOST_TRIED = 2000

# By a project's key. One that waits for a sheet is asked every few seconds, and the answer reads its pool.
_last_answers: dict[str, tuple[str, bool]] = {}


def rule_reached(db: Database, project: Project, finished_rounds: int) -> str | None:
    settings, project = project.settings, projects.by_id(db, project.id)
    points = comparable(standing(db, project))
    if settings.rounds is not None and finished_rounds >= settings.rounds:
        return f"It has done its {counted(settings.rounds, 'round')}. Raise `rounds` to go on."
    if settings.target_chrf and (level_reached(db, project) or 0) >= settings.target_chrf:
        return f"Dev chrF++ has reached the target of {settings.target_chrf:g}. Raise `target_chrf` to go on."
    if settings.plateau_rounds and has_plateaued(points, settings.plateau_rounds, settings.plateau_gain):
        last = f"the last {counted(settings.plateau_rounds, 'round')} gained under {settings.plateau_gain:g}"
        return f"It is on a plateau: {last}. Unset `plateau_rounds` to go on."
    return None


def can_pick(loop: Loop, project: Project) -> bool:
    """Whether a sheet exported now would have a row. It orders nothing, and needs no model."""
    asked = _circumstances(loop.db, project)
    if _last_answers.get(project.key, ("",))[0] != asked:
        _last_answers[project.key] = asked, _try_picking(loop, project)
    return _last_answers[project.key][1]


def why_nothing_was_picked(db: Database, project: Project) -> str:
    free = segments.size(db, project.id, "pool", "free")
    if not free.segments:
        return f"The pool has run out{_rest_of_pool(db, project)}. Add more text to go on."
    rest = f"the {counted(free.segments, 'segment')} left in the pool"
    if not budget.ledger(db, project).allows(free.segments, free.words):
        return f"The budget is spent: it covers none of {rest} that can be picked. Raise it to go on."
    if not completing.with_letters(db, segments.free_pool(db, project.id, MOST_TRIED, 0)[0]):
        return f"The pool has run out: {rest} need no translator. Add more text to go on."
    return (
        f"The pool has run out: {rest} are junk, held back by the settings or larger than a round. "
        f"To have people do them anyway: riffle batch finish {project.name} FILE"
    )


def finish(db: Database, project: Project, reason: str) -> None:
    """Published tasks of finished rounds stay open, and their answers are still stored."""
    with db.write():
        recalls.recall_reserve(db, project.id)
        circumstances = _circumstances(db, projects.by_id(db, project.id))
        projects.update(db, project.id, state="finished", reason=reason, stopped_on=circumstances)
        events.record(db, project.id, "finished", f"The project has stopped. {reason}")


def why_finished(db: Database, project: Project) -> str | None:
    """None if what it stopped for may have been put right since."""
    last = rounds.last_finished(db, project.id)
    is_unchanged = project.stopped_on in (None, _circumstances(db, project))
    return project.reason if is_unchanged else rule_reached(db, project, last.number if last else 0)


def _circumstances(db: Database, project: Project) -> str:
    free, left = segments.size(db, project.id, "pool", "free"), budget.ledger(db, project).affordable()
    return fingerprint(project.overrides, project.champion_id, free, left.sentences, left.words)


def _try_picking(loop: Loop, project: Project) -> bool:
    db, settings = loop.db, project.settings
    left = (ledger := budget.ledger(db, project)).affordable()
    if not left.allows(1, 1):
        return False
    size = Budget(1, budget.smallest(left.words, settings.round_words))

    def fits(words: int) -> bool:
        return size.allows(1, words) and ledger.allows(1, words)

    free = zip(*picking.free_segments(loop, project), strict=True)
    fitting = list(islice((row for row in free if fits(count_words(row[1]))), MOST_TRIED))
    if len(fitting) in (0, MOST_TRIED):
        return bool(fitting)
    at_random = settings.only(SelectionSettings).model_copy(update={"strategy": "random"})
    tried = select(
        [text for _, text in fitting], size, at_random, None, labeled=segments.covered_sources(db, project.id)
    )
    ids = [segment_id for segment_id, _ in fitting]
    return bool(
        tried.picks
        or completing.leftovers(db, project, tried, ids)
        or completing.for_people_only(db, project, ids, size)
    )


def _rest_of_pool(db: Database, project: Project) -> str:
    done, taken, aside = (
        segments.size(db, project.id, "pool", state).segments for state in ("translated", "taken", "set_aside")
    )
    if matched := segments.size(db, project.id, "pool", "matched").segments:
        return f", but for {counted(matched, 'segment')} with a match in the memory, which `buy_matches` would buy"
    if taken or aside:
        return ": what is not translated is out with translators, suspect, or was skipped"
    return ": all of it is translated" if done else ": the project has no text to translate"
