"""Acting on sibling projects together."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from ..store.database import Database
from ..store.projects import Project
from .effects import Effects, watching


@contextmanager
def watching_all(db: Database, group: Sequence[Project], *, dry_run: bool = False) -> Iterator[list[Effects]]:
    """`watching` for each of the projects, in one transaction."""
    with ExitStack() as stack:
        yield [stack.enter_context(watching(db, project, dry_run=dry_run)) for project in group]
