"""One page of a long list."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, Field

from .database import Database, Row

Item = TypeVar("Item")


class Paging(BaseModel):
    page: int = Field(default=1, ge=1, le=10**9)
    per_page: int = Field(default=50, ge=1, le=1000)

    @property
    def offset(self) -> int:
        return (self.page - 1) * self.per_page


class Page(BaseModel, Generic[Item]):
    items: list[Item]
    total: int
    page: int
    per_page: int


def page_of_rows(
    db: Database, paging: Paging | None, item: Callable[[Row], Item], sql: str, **parameters: Any
) -> Page[Item]:
    """With no `paging`, everything."""
    total = db.value(f"SELECT count(*) FROM ({sql})", **parameters)
    paging = paging or _whole(total)
    rows = db.rows(f"{sql} LIMIT {paging.per_page} OFFSET {paging.offset}", **parameters)
    return Page(items=[item(row) for row in rows], total=total, page=paging.page, per_page=paging.per_page)


def page_of(items: list[Item], paging: Paging | None) -> Page[Item]:
    paging = paging or _whole(len(items))
    shown = items[paging.offset : paging.offset + paging.per_page]
    return Page(items=shown, total=len(items), page=paging.page, per_page=paging.per_page)


def _whole(total: int) -> Paging:
    return Paging.model_construct(page=1, per_page=max(1, total))
