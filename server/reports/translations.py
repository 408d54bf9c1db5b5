"""Every version of every translation."""

from pydantic import BaseModel, Field

from ..store import versions
from ..store.database import Database
from ..store.paging import Page, Paging
from ..store.projects import Project
from ..store.versions import Finding


class TranslationInfo(BaseModel):
    id: int
    segment_id: int
    source: str
    target: str = Field(description="As typed.")
    role: versions.Role
    origin: versions.Origin
    status: versions.Status
    in_use: bool = Field(description="Whether this is the version that is trained on, scored against and exported.")
    reviewed: bool
    translator: str | None
    seconds: float | None
    draft: str | None
    edit_share: float | None
    findings: list[Finding]
    import_id: int | None
    created_at: str


def list_translations(
    db: Database,
    project: Project,
    paging: Paging | None = None,
    *,
    status: versions.Status | None = None,
    translator: str | None = None,
) -> Page[TranslationInfo]:
    """Newest first."""
    return versions.page(db, project.id, paging, status, translator).shown_as(TranslationInfo)
