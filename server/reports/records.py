"""A project's imports, retractions, events and glossary. All but the glossary are newest first."""

from pydantic import BaseModel, Field

from ..store.database import Database
from ..store.events import Kind
from ..store.imports import Role
from ..store.paging import Page, Paging, page_of_rows
from ..store.projects import Project


class ImportInfo(BaseModel):
    id: int
    name: str
    role: Role
    licence: str | None
    state: str = Field(description="active or undone.")
    units: int
    segments: int
    words: int
    created_at: str


class RetractionInfo(BaseModel):
    id: int
    subject: str
    translations: int = Field(description="The versions that it holds out of use; 0 once it is undone.")
    created_at: str
    undone_at: str | None


class Event(BaseModel):
    id: int
    kind: Kind
    message: str
    created_at: str


class TermInfo(BaseModel):
    source: str
    target: str
    note: str


def list_imports(db: Database, project: Project, paging: Paging | None = None) -> Page[ImportInfo]:
    sql = "SELECT * FROM imports WHERE project_id = :project AND state != 'staging' ORDER BY id DESC"
    return page_of_rows(db, paging, ImportInfo.model_validate, sql, project=project.id)


def list_retractions(db: Database, project: Project, paging: Paging | None = None) -> Page[RetractionInfo]:
    sql = """SELECT *, (SELECT count(*) FROM retracted WHERE retraction_id = id) AS translations FROM retractions
        WHERE project_id = :project ORDER BY id DESC"""
    return page_of_rows(db, paging, RetractionInfo.model_validate, sql, project=project.id)


def list_events(db: Database, project: Project, paging: Paging | None = None) -> Page[Event]:
    sql = "SELECT * FROM events WHERE project_id = :project ORDER BY id DESC"
    return page_of_rows(db, paging, Event.model_validate, sql, project=project.id)


def list_terms(db: Database, project: Project, paging: Paging | None = None) -> Page[TermInfo]:
    sql = "SELECT * FROM terms WHERE project_id = :project ORDER BY id"
    return page_of_rows(db, paging, TermInfo.model_validate, sql, project=project.id)
