"""A project's imports, retractions, events and glossary. All but the glossary are newest first."""

from collections.abc import Mapping
from functools import partial
from typing import TypeVar

from pydantic import BaseModel, Field

from ..store import events, imports, priorities, retractions, terms
from ..store.database import Database
from ..store.events import Kind
from ..store.imports import Import, Role
from ..store.paging import Page, Paging
from ..store.priorities import Priority
from ..store.projects import Project


class ImportInfo(BaseModel):
    id: int
    name: str = Field(description="The file's name, or its path within its folder.")
    role: Role
    licence: str | None
    state: str = Field(description="active (the current version), replaced, gone or undone.")
    previous_id: int | None = Field(description="The version that it replaced.")
    units: int
    segments: int
    words: int
    created_at: str
    priority: Priority = "normal"
    retracted: int = Field(default=0, description="How many of its own translations are retracted.")
    is_retracted: bool = Field(default=False, description="Whether all of them are.")
    retraction_id: int | None = Field(default=None, description="The latest retraction that holds any of them.")


Listed = TypeVar("Listed", bound=ImportInfo)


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
    rule: terms.Rule = Field(
        description="`use` the target, `keep` the source untranslated, or the target is `forbidden`."
    )


def list_imports(db: Database, project: Project, paging: Paging | None = None) -> Page[ImportInfo]:
    page = imports.page(db, project.id, paging)
    return with_retractions(db, page.map(partial(import_info, priorities.of_files(db, project.id))))


def import_info(by_path: Mapping[str, Priority], file: Import) -> ImportInfo:
    priority = by_path.get(file.name, "normal") if file.role == "pool" else "normal"
    return ImportInfo.model_validate(file, from_attributes=True).model_copy(update={"priority": priority})


def with_retractions(db: Database, page: Page[Listed]) -> Page[Listed]:
    """The page, with its files' fields on retraction filled in."""
    parts = retractions.of_imports(db, (file.id for file in page.items))
    for file in page.items:
        if file.id in parts:
            file.retracted, file.is_retracted, file.retraction_id = parts[file.id]
    return page


def list_retractions(db: Database, project: Project, paging: Paging | None = None) -> Page[RetractionInfo]:
    return retractions.page(db, project.id, paging).shown_as(RetractionInfo)


def list_events(db: Database, project: Project, paging: Paging | None = None) -> Page[Event]:
    return events.page(db, project.id, paging).shown_as(Event)


def list_terms(db: Database, project: Project, paging: Paging | None = None) -> Page[TermInfo]:
    return terms.page(db, project.id, paging).shown_as(TermInfo)
