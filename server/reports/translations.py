"""Every version of every translation."""

import json
from typing import Literal

from pydantic import BaseModel, Field

from ..store.database import Database, Row
from ..store.paging import Page, Paging, page_of_rows
from ..store.projects import Project
from ..translation.checks import Finding

TranslationStatus = Literal["accepted", "suspect", "rejected", "replaced", "withdrawn", "retracted"]

_IS_RETRACTED = "EXISTS (SELECT 1 FROM retracted WHERE translation_id = t.id)"


class TranslationInfo(BaseModel):
    id: int
    segment_id: int
    source: str
    target: str = Field(description="As typed.")
    role: Literal["labeled", "dev", "test", "background"]
    origin: Literal["human", "imported", "oracle"]
    status: TranslationStatus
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
    status: TranslationStatus | None = None,
    translator: str | None = None,
) -> Page[TranslationInfo]:
    """Newest first."""
    conditions = ["t.project_id = :project"]
    if status == "retracted":
        conditions.append("t.id IN (SELECT translation_id FROM retracted)")
    elif status:
        # As a literal, or SQLite would not use the index of suspects.
        conditions.append(f"t.status = {db.quote(status)} AND NOT {_IS_RETRACTED}")
    if translator:
        conditions.append("t.task_id IS NOT NULL AND t.translator = :translator COLLATE NOCASE")
    sql = f"SELECT t.id FROM translations t WHERE {' AND '.join(conditions)} ORDER BY t.id DESC"
    return page_of_rows(db, paging, lambda row: _info(db, row), sql, project=project.id, translator=translator)


def _info(db: Database, listed: Row) -> TranslationInfo:
    row = db.rows(
        f"""SELECT t.*, s.text AS source, t.text AS target, s.translation_id IS t.id AS in_use,
        {_IS_RETRACTED} AS retracted FROM translations t JOIN segments s ON s.id = t.segment_id WHERE t.id = :id""",
        id=listed["id"],
    )[0]
    status = "retracted" if row["retracted"] else row["status"]
    return TranslationInfo.model_validate(row | {"status": status, "findings": json.loads(row["findings"])})
