"""A file's units, and a lead's corrections of them."""

from flask import g
from pydantic import Field

from ..actions import corrections
from ..actions.effects import Effects, watching
from ..reports import units
from ..reports.units import UnitInfo
from ..store.paging import Page, Paging
from ..store.projects import Project
from ..web.views import services
from .inputs import DryRun, PageQuery
from .routing import for_project, page_schema

routes = for_project("units")


class UnitQuery(PageQuery):
    search: str = Field(
        default="", max_length=200, description="Only those with this in a text, the id or the context."
    )


class CorrectedUnit(UnitInfo):
    effects: Effects


class Correction(DryRun):
    text: str = Field(description="It must have the source's codes, and keep within the unit's length limit.")


@routes.get("/imports/<int:import_id>/units")
@routes.input(UnitQuery, location="query", arg_name="query")
@routes.output(page_schema(UnitInfo))
def list_units(project: Project, import_id: int, query: UnitQuery) -> Page[UnitInfo]:
    """List a file's units, each with the text that people have written for it"""
    return units.list_units(services().db, project, import_id, query, query.search)


@routes.post("/imports/<int:import_id>/units/<int:number>/correction")
@routes.input(Correction, arg_name="new")
@routes.output(CorrectedUnit)
def correct_unit(project: Project, import_id: int, number: int, new: Correction) -> CorrectedUnit:
    """Give one unit a finished text

    No other unit changes, even if it has the same source."""
    return _correct(project, import_id, number, new.text, new)


@routes.post("/imports/<int:import_id>/units/<int:number>/correction/undo")
@routes.input(DryRun, arg_name="asked")
@routes.output(CorrectedUnit)
def undo_correction(project: Project, import_id: int, number: int, asked: DryRun) -> CorrectedUnit:
    """Take a unit's correction back"""
    return _correct(project, import_id, number, None, asked)


def _correct(project: Project, import_id: int, number: int, text: str | None, asked: DryRun) -> CorrectedUnit:
    db = services().db
    with watching(db, project, dry_run=asked.dry_run) as effects:
        unit = corrections.correct(db, project, import_id, number, text, g.grant.holder)
        [shown] = units.list_units(db, project, import_id, Paging(page=unit.position, per_page=1)).items
    return CorrectedUnit(**dict(shown), effects=effects)
