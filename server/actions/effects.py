"""What an action does to money, to work that is out, and to the dev and test sets: found by comparing before and after.

A dry run is the action itself, in a transaction that is rolled back, so it cannot disagree with the real run.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from pydantic import BaseModel, Field

from ..store.database import Database
from ..store.projects import Project
from ..store.rehearsal import rolled_back


class Effects(BaseModel):
    """Each number is a change, so 0 means none."""

    dry_run: bool = Field(default=False, description="If true, nothing was stored.")
    sentences: list[str] = Field(default=[], description="The changes in plain words; empty if there are none.")
    paid_words: int = 0
    paid_money: float = 0
    open_words: int = Field(default=0, description="Held against the budget for tasks that are not back.")
    open_money: float = 0
    unpaid_words: int = Field(default=0, description="Work that is stored, and that the budget did not cover.")
    withdrawn_tasks: int = Field(default=0, description="Withdrawn, or being recalled from Label Studio.")
    needless_rows: int = Field(default=0, description="Rows that stay out in sheets, though nothing needs them.")
    dev_segments: int = Field(default=0, description="Translated ones, as are `test_segments`.")
    test_segments: int = 0


@contextmanager
def watching(db: Database, project: Project, *, dry_run: bool = False) -> Iterator[Effects]:
    """Run the block as one transaction. What is yielded is filled in when the block ends.

    The block must change nothing but the database, and must not run a model, as it holds the write lock.
    """
    effects = Effects(dry_run=dry_run)
    with rolled_back(db) if dry_run else db.write():
        yield effects
