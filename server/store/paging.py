"""One page of a long list."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from pydantic import BaseModel, Field

from .database import Database

Item = TypeVar("Item")
Shown = TypeVar("Shown")
Model = TypeVar("Model", bound=BaseModel)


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

    def map(self, show: Callable[[Item], Shown]) -> "Page[Shown]":
        return Page(items=list(map(show, self.items)), total=self.total, page=self.page, per_page=self.per_page)

    def shown_as(self, model: type[Model]) -> "Page[Model]":
        """The page with just those attributes of each item that `model` names."""
        return self.map(lambda item: model.model_validate(item, from_attributes=True))


def page_of_rows(
    db: Database, paging: Paging | None, record: Callable[..., Item], sql: str, /, **parameters: Any
) -> Page[Item]:
    """With no `paging`, everything."""
    total = db.value(f"SELECT count(*) FROM ({sql})", **parameters)
    paging = paging or _whole(total)
    items = db.all(record, f"{sql} LIMIT {paging.per_page} OFFSET {paging.offset}", **parameters)
    return Page(items=items, total=total, page=paging.page, per_page=paging.per_page)


def page_of(items: list[Item], paging: Paging | None) -> Page[Item]:
    paging = paging or _whole(len(items))
    shown = items[paging.offset : paging.offset + paging.per_page]
    return Page(items=shown, total=len(items), page=paging.page, per_page=paging.per_page)


def _whole(total: int) -> Paging:
    return Paging.model_construct(page=1, per_page=max(1, total))
