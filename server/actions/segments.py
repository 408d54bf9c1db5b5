"""Correcting a segment's present translation or sending it back, whoever or whatever wrote it."""

from typing import NamedTuple

from ..errors import Conflict, NotFound
from ..loop.work.ordering import Order, order
from ..store import (
    delivered_texts,
    held_out,
    recalls,
    search,
    segment_verdicts,
    segments,
    task_changes,
    trust,
    units,
    versions,
)
from ..store.database import Database
from ..store.projects import Project
from ..store.search import Listed
from ..wording import counted
from . import corrections, suspects

NO_NEW_TASK = (
    "No new task is made for it, as it has another translation, is with a translator already, "
    "is in no file to translate, or is over the budget."
)


class Corrected(NamedTuple):
    units: int
    kept: int
    """The units that have another finished text than the one that was corrected, and keep it."""

    @property
    def where(self) -> str:
        """The end of a sentence that says what was corrected."""
        places = f" in {counted(self.units, 'place')}" if self.units else ""
        return places + (f", and not in the {self.kept:,} with another finished text" if self.kept else "")


def correct(db: Database, project: Project, segment_id: int, text: str, author: str) -> Corrected:
    """Replace the present text in every unit that has it, and give the units with no finished text the new one."""
    with db.write():
        segment, held = _find(db, project, segment_id), units.in_files_to_translate(db, segment_id)
        old = versions.by_id(db, project, segment.translation_id).target if segment.translation_id else None
        changed = [
            unit
            for unit, choice in zip(held, trust.choose(db, [unit.place for unit in held]), strict=True)
            if not (choice and choice.is_finished) or old in (None, choice.text)
        ]
        for limits in {(unit.also_source, unit.max_length) for unit in changed} or [(None, None)]:
            corrections.check(project, segment.source, text, *limits)
        segment_verdicts.correct(db, project.id, segment.id, segment.role, changed, text, author)
        task_changes.mark_outdated(db, segment.id)
        recalls.recall_needless(db, project.id)
    return Corrected(len(changed), len(held) - len(changed))


def take_back_correction(db: Database, project: Project, segment_id: int) -> None:
    with db.write():
        segment = _find(db, project, segment_id)
        if segment.origin != "correction" or not segment.translation_id:
            raise Conflict(f"The present text of segment {segment_id} is no correction, so there is none to take back.")
        segment_verdicts.take_back(db, segment.id, segment.translation_id, units.in_files_to_translate(db, segment.id))
        task_changes.mark_outdated(db, segment.id)
        recalls.recall_needless(db, project.id)


def send_back(db: Database, project: Project, segment_id: int, comment: str = "") -> bool:
    """Reject the present text, and order a translation. With a correction, the text under it is rejected too.

    False if it was rejected with no new task: another translation takes its place, or the budget is spent.
    """
    project.check_not_archived()
    with db.write():
        while (segment := _find(db, project, segment_id)).origin == "correction":
            take_back_correction(db, project, segment_id)
        text = _reject_in_files(db, project, segment)
        task_changes.mark_outdated(db, segment.id)
        live = [each for each in versions.of_segments(db, [segment.id]) if each.status in ("accepted", "suspect")]
        answers = (each for each in live if each.task_id and (text is None or each.target.strip() == text.strip()))
        if answer := next(answers, None):
            return suspects.send_back(db, project, answer.id, comment)
        if text is None:  # An edit of the model's draft must not be what the model is scored on.
            held_out.release(db, [segment.id])
        is_ordered = _order(db, project, segment, text or _unfinished_text(db, segment.id), comment.strip())
        if not is_ordered and text is None:
            raise Conflict(f"Segment {segment.id} cannot be ordered: {_why_not_for_sale(db, segment.id)}")
        recalls.recall_needless(db, project.id)
    return is_ordered


def _find(db: Database, project: Project, segment_id: int) -> Listed:
    if found := search.by_ids(db, project.id, [segment_id]):
        return found[0]
    raise NotFound(f"{project.name} has no segment {segment_id}. `riffle segment list {project.name}` shows them.")


def _reject_in_files(db: Database, project: Project, segment: Listed) -> str | None:
    """Returns the text in use, if there is one."""
    if segment.translation_id is None:
        return None
    text = versions.by_id(db, project, segment.translation_id).target
    segment_verdicts.reject_in_files(db, segment.id, text)
    return text


def _unfinished_text(db: Database, segment_id: int) -> str | None:
    machine = (each.text for each in delivered_texts.of_segments(db, [segment_id]) if each.is_current)
    written = (choice.text for _, choice in trust.of_segments(db, [segment_id])[segment_id] if choice)
    return next(written, None) or next(machine, None)


def _order(db: Database, project: Project, segment: Listed, draft: str | None, comment: str) -> bool:
    segment_verdicts.want(db, segment.id)
    # A reference must be a person's own words, so its translator is shown no draft.
    role, draft = (segment.role, None) if segment.role in ("dev", "test") else ("labeled", draft)
    note = f"Sent back. {comment}".strip() if draft else comment
    return bool(order(db, project, "redo", [Order(segment.id, role, draft=draft, comment=note)]))


def _why_not_for_sale(db: Database, segment_id: int) -> str:
    match segments.by_id(db, segment_id).state:
        case "taken":
            return "it is with a translator already. Wait for the answer, or correct it yourself."
        case "free":
            return "the budget does not cover it. Raise the budget, or correct it yourself."
        case "translated":
            return "its file has a finished text that Riffle cannot show in full. Correct it yourself."
    return "no current file to translate holds it."
