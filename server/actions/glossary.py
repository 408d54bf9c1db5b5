"""Replacing, clearing and restoring a project's glossary. Tasks that are already out keep the terms that they had."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pydantic import BaseModel, Field

from ...integration.formats import ReadOptions, read_glossary
from ..errors import Conflict
from ..store import terms
from ..store.database import Database
from ..store.projects import Project
from ..store.terms import StoredTerm
from ..text import normalize
from ..translation.terms import Term
from ..wording import ranges
from .imports import in_languages

MOST_LISTED = 1000
_MOST_ROWS_NAMED = 20


class TermChange(BaseModel):
    source: str
    before: list[str] = Field(description="Its entries, as translators see them; empty if the term is added.")
    after: list[str] = Field(description="Empty if the term is removed.")


# The API has published this name.
class GlossarySize(BaseModel):
    terms: int = Field(description="How many the glossary has afterwards. Each pair of a source and a target counts.")
    added: int
    changed: int
    removed: int
    changes: list[TermChange] = Field(description=f"By source: up to {MOST_LISTED} removed, changed and added each.")
    unlisted: int = Field(description="The further sources that differ.")
    warnings: list[str] = Field(default=[], description="What the file holds that is not used.")
    dry_run: bool = Field(description="If true, nothing was stored.")


def replace(
    db: Database, project: Project, path: Path, options: ReadOptions | None = None, *, dry_run: bool = False
) -> GlossarySize:
    """Make the file's terms the glossary."""
    remarks: dict[str, list[int]] = {}
    entries = read_glossary(
        path, in_languages(project, options), lambda row, why: remarks.setdefault(why, []).append(row)
    )
    read = (StoredTerm(normalize(one.source), normalize(one.target), one.note, one.rule) for one in entries)
    change = _replace(db, project, list(dict.fromkeys(read)), dry_run)
    change.warnings = [_warning(why, rows) for why, rows in list(remarks.items())[:MOST_LISTED]]
    return change


def clear(db: Database, project: Project, *, dry_run: bool = False) -> GlossarySize:
    return _replace(db, project, [], dry_run)


def undo(db: Database, project: Project, *, dry_run: bool = False) -> GlossarySize:
    """Bring back the glossary that was last replaced or cleared. Each further undo goes back one more."""
    with db.read() if dry_run else db.write():
        if (previous := terms.previous(db, project.id)) is None:
            raise Conflict("There is no earlier glossary to go back to. Set one from a file instead.")
        change = _compare(terms.every(db, project.id), previous, dry_run)
        if not dry_run:
            terms.restore_previous(db, project.id)
    return change


def _replace(db: Database, project: Project, new: list[StoredTerm], dry_run: bool) -> GlossarySize:
    with db.read() if dry_run else db.write():
        change = _compare(terms.every(db, project.id), new, dry_run)
        if not dry_run:
            terms.replace(db, project.id, new)
    return change


def _compare(present: Sequence[StoredTerm], new: Sequence[StoredTerm], dry_run: bool) -> GlossarySize:
    before, after = _by_source(present), _by_source(new)
    removed = [source for source in before if source not in after]
    changed = [source for source in after if source in before and before[source] != after[source]]
    added = [source for source in after if source not in before]
    changes = [
        TermChange(source=source, before=_shown(before.get(source, [])), after=_shown(after.get(source, [])))
        for sources in (removed, changed, added)
        for source in sources[:MOST_LISTED]
    ]
    gone, come = (
        Counter(term.source for term in set(one) - set(other)) for one, other in [(present, new), (new, present)]
    )
    return GlossarySize(
        terms=len(new),
        added=(come - gone).total(),
        changed=(come & gone).total(),
        removed=(gone - come).total(),
        changes=changes,
        unlisted=len(removed) + len(changed) + len(added) - len(changes),
        dry_run=dry_run,
    )


def _by_source(stored: Sequence[StoredTerm]) -> dict[str, list[StoredTerm]]:
    entries: dict[str, list[StoredTerm]] = {}
    for term in stored:
        entries.setdefault(term.source, []).append(term)
    return entries


def _shown(entries: list[StoredTerm]) -> list[str]:
    return [str(Term(*term)) for term in entries]


def _warning(why: str, rows: list[int]) -> str:
    rows = sorted(set(filter(None, rows)))
    more = f" and {len(rows) - _MOST_ROWS_NAMED:,} more" if len(rows) > _MOST_ROWS_NAMED else ""
    where = f"{'Rows' if rows[1:] else 'Row'} {ranges(rows[:_MOST_ROWS_NAMED])}{more}" if rows else "The file"
    return f"{where}: {why}."
