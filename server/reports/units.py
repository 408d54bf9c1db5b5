"""A file's units, each with the text that people have written for it."""

from pydantic import BaseModel, Field

from ..store import imports, trust, units
from ..store.database import Database
from ..store.paging import Page, Paging, page_of
from ..store.projects import Project


class UnitInfo(BaseModel):
    number: int = Field(description="Its place in this version of the file, from 1. Each plural form has its own.")
    row: int
    id: str | None
    source: str
    context: str | None
    form: str | None
    note: str | None
    text: str | None = Field(description="None if a delivery would have the model translate it.")
    origin: trust.Origin | None
    finished: bool


def list_units(
    db: Database, project: Project, id_or_name: int | str, paging: Paging | None = None, search: str = ""
) -> Page[UnitInfo]:
    """In the file's order. `search` keeps those that have it in their source, text, id or context, in any case."""
    with db.read():
        stored = units.of_import(db, imports.find_with_units(db, project, id_or_name).id)
        choices = trust.choose(db, [unit.place for unit in stored])
    wanted = search.casefold()
    found = [
        (unit, choice)
        for unit, choice in zip(stored, choices, strict=True)
        if any(
            wanted in (text or "").casefold()
            for text in (unit.source, unit.unit_id, unit.context, choice and choice.text)
        )
    ]
    return page_of(found, paging).map(lambda pair: unit_info(*pair))


def unit_info(unit: units.StoredUnit, choice: trust.Choice | None) -> UnitInfo:
    return UnitInfo(
        number=unit.position,
        row=unit.file_row,
        id=unit.unit_id,
        source=unit.source,
        context=unit.context,
        form=unit.form,
        note=unit.note,
        text=choice.text if choice else None,
        origin=choice.origin if choice else None,
        finished=choice is not None and choice.is_finished,
    )
