"""A lead's own translation of one unit."""

from ...integration.formats import limits
from ...training.codes.comparing import placeholder_problem
from ..errors import Conflict, NotFound, RiffleError
from ..store import imports, recalls, task_changes, units
from ..store.database import Database
from ..store.projects import Project
from ..store.units import StoredUnit
from ..translation.checks.checks import limit_problem


def correct(
    db: Database, project: Project, file_id_or_name: int | str, number_or_id: int | str, text: str | None, author: str
) -> StoredUnit:
    """Give one unit a finished text, whatever it had. No other unit changes. With None, take the correction back."""
    with db.write():
        file = imports.find_with_units(db, project, file_id_or_name)
        unit = _find(units.of_import(db, file.id), file.name, str(number_or_id))
        if text is not None:
            check(project, unit.source, text, unit.also_source, unit.max_length)
        elif not (unit.correction_id or unit.earlier_correction_id):
            raise Conflict(f"Unit {unit.position} of {file.name} has no correction to take back.")
        units.correct(db, file, unit, text, author)
        task_changes.mark_outdated(db, unit.segment_id)
        recalls.recall_needless(db, project.id)
    return unit


def _find(stored: list[StoredUnit], name: str, given: str) -> StoredUnit:
    numbered = [unit for unit in stored if str(unit.position) == given]
    found = numbered or [unit for unit in stored if unit.unit_id == given]
    if len(found) > 1:
        numbers = ", ".join(str(unit.position) for unit in found[:10])
        raise RiffleError(f"Several units of {name} have the id {given!r:.80}. Give one of their numbers: {numbers}.")
    if not found:
        raise NotFound(f"{name} has no unit {given!r:.80}. Its units are numbered from 1 to {len(stored):,}.")
    return found[0]


def check(project: Project, source: str, text: str, also_source: str | None, max_length: int | None) -> None:
    if not 0 < len(text.strip()) <= limits.MAX_SEGMENT_CHARACTERS or "\0" in text:
        raise RiffleError(f"A correction needs a text, of at most {limits.MAX_SEGMENT_CHARACTERS:,} characters.")
    codes = placeholder_problem(source, text, project.settings.code_patterns, also_source)
    if problem := codes or limit_problem(text, max_length):
        raise RiffleError(f"{problem} Nothing was stored. The source is {source!r:.200}.")
