"""Sheets that came back: listing their imports, and undoing one or moving it to another person."""

from pydantic import Field

from ..actions import sheet_imports
from ..actions.sheet_imports import SheetImportChange
from ..reports import team
from ..store.paging import Page
from ..store.projects import Project
from ..web.views import services
from .inputs import DryRun, PageQuery
from .routing import for_project, page_schema

routes = for_project("sheet-imports")


class SheetImportMove(DryRun):
    translator: str = Field(min_length=1, max_length=200, description="Whose work it is.")


@routes.get("/sheet-imports")
@routes.input(PageQuery, location="query", arg_name="paging")
@routes.output(page_schema(team.SheetImportInfo))
def list_sheet_imports(project: Project, paging: PageQuery) -> Page[team.SheetImportInfo]:
    """List the sheets that were imported, newest first"""
    return team.list_sheet_imports(services().db, project, paging)


@routes.post("/sheet-imports/<int:import_id>/undo")
@routes.input(DryRun, arg_name="asked")
@routes.output(SheetImportChange)
def undo_sheet_import(project: Project, import_id: int, asked: DryRun) -> SheetImportChange:
    """Undo the import of a sheet, and its pay"""
    return sheet_imports.undo(services().db, project, import_id, dry_run=asked.dry_run)


@routes.post("/sheet-imports/<int:import_id>/move")
@routes.input(SheetImportMove, arg_name="move")
@routes.output(SheetImportChange)
def move_sheet_import(project: Project, import_id: int, move: SheetImportMove) -> SheetImportChange:
    """Move the work of a sheet's import, and its pay, to another person"""
    return sheet_imports.move(services().db, project, import_id, move.translator, dry_run=move.dry_run)
