"""Personal links as a lead lists them, and the work that one shows its translator."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from ..loop.work import briefings, budget, feedback
from ..loop.work.briefings import Briefing
from ..store import batches, links, tasks, versions
from ..store.database import Database
from ..store.links import Link
from ..store.paging import Page, Paging
from ..store.projects import Project
from ..store.tasks import Task
from ..text import same_person
from ..translation import isolating
from ..wording import counted
from .statement import statement

PATH = "/link"
PAGE_ROWS, PAGE_CHARACTERS = 10, 1200
"""The most that a page holds, in sentences and in characters of source. They keep it light."""
SECOND = "This is a second translation, so it must be in your own words."
UNDONE = "The project lead has taken this answer back. It counts, and is paid, once you send it again."

RowState = Literal["open", "sent", "held", "flagged"]


class LinkInfo(BaseModel):
    id: int
    batch_id: int = Field(description="Extend this batch to give the link more time.")
    translator: str
    state: links.State
    url: str | None = Field(description="Whoever has it can hand in work, so a token that can only read gets none.")
    sentences: int
    answered: int
    words: int
    created_at: str
    expires_at: str


@dataclass(frozen=True)
class Row:
    task: Task
    state: RowState
    text: str
    """The latest answer, or else the draft."""
    codes: list[str]
    remark: str


@dataclass(frozen=True)
class Tally:
    """A person's progress and pay, in the words of their page."""

    done: int
    total: int
    progress: str
    pay: str


@dataclass(frozen=True)
class Work:
    """One page of a link."""

    rows: list[tuple[Row, Briefing]]
    first: int
    """The number of its first sentence in the batch."""
    page: int
    open_by_page: list[int]
    tally: Tally

    @property
    def next_open_page(self) -> int | None:
        """The first other page that has something to do."""
        return next((at for at, count in enumerate(self.open_by_page, 1) if count and at != self.page), None)


def list_links(db: Database, project: Project, address: str | None, paging: Paging | None = None) -> Page[LinkInfo]:
    """`address` is Riffle's own, as translators reach it. With none, the links' addresses are left out."""
    return links.page(db, project.id, paging).map(lambda link: _info(db, project, link, address))


def one_link(db: Database, project: Project, link_id: int, address: str | None) -> LinkInfo:
    return _info(db, project, links.by_id(db, project, link_id), address)


def of_batch(db: Database, project: Project, batch_id: int, address: str | None) -> LinkInfo | None:
    return _info(db, project, link, address) if (link := links.of_batch(db, batch_id)) else None


def _info(db: Database, project: Project, link: Link, address: str | None) -> LinkInfo:
    batch = batches.by_id(db, project, link.batch_id)
    return LinkInfo(
        **{name: getattr(link, name) for name in ("id", "batch_id", "translator", "state", "created_at", "expires_at")},
        url=f"{address.rstrip('/')}{PATH}/{link.token}" if address and not link.revoked_at else None,
        sentences=batch.tasks,
        answered=batch.answered,
        words=batch.words,
    )


def work(db: Database, project: Project, link: Link, page: int | None) -> Work:
    """With no `page`, the first that has something to do."""
    with db.read():
        listed = _tasks(db, project, link)
        pages = _pages(briefings.in_reading_order(db, listed))
        open_by_page = [sum(task.is_out for task in each) for each in pages]
        at = min(max(page, 1), len(pages)) - 1 if page else next((i for i, n in enumerate(open_by_page) if n), 0)
        told = briefings.of_tasks(db, project, pages[at])
        rows = [(row(db, project, task), told[task.uid]) for task in pages[at]]
        return Work(rows, 1 + sum(map(len, pages[:at])), at + 1, open_by_page, tally(db, project, link))


def row(db: Database, project: Project, task: Task) -> Row:
    pieces = isolating.pieces(task.source, project.settings.code_patterns)
    codes = list(dict.fromkeys(piece for piece, is_code in pieces if is_code and piece.strip()))
    if own := versions.of_task(db, task.id):
        remark = feedback.on_answer(db, task)
        is_held = remark and (own[-1].status != "accepted" or feedback.correction_over(db, task, own[-1]))
        return Row(task, "held" if is_held else "sent", own[-1].target, codes, remark)
    if task.is_out and (undone := versions.undone_text(db, task)):
        return Row(task, "open", undone, codes, UNDONE)
    # A second translation's own comment names the first translator.
    remark = SECOND if task.kind == "second" else task.comment
    return Row(task, "open" if task.is_out else "flagged", task.draft or "", codes, remark)


def tally(db: Database, project: Project, link: Link) -> Tally:
    listed = _tasks(db, project, link)
    done = [task for task in listed if not task.is_out]
    words = (
        f"{sum(task.words for task in done if task.done):,} of {counted(sum(task.words for task in listed), 'word')}"
    )
    own = next((each for each in statement(db, project) if same_person(each.translator, link.translator)), None)
    pay = f"In this project you have translated {counted(own.words if own else 0, 'word')}"
    if own and own.amount is not None:
        pay += f", and earned {budget.amount_in_words(project.settings, round(own.amount * budget.MILLION))}"
    if own and own.unpaid_words:
        pay += f". No budget was free yet for {counted(own.unpaid_words, 'late word')}"
    if link.state == "open" and (left := sum(task.price or 0 for task in listed if task.is_out)):
        pay += f". The rest of this batch pays {budget.amount_in_words(project.settings, left)}"
    progress = f"Done: {len(done):,} of {counted(len(listed), 'sentence')}, {words}."
    return Tally(len(done), len(listed), progress, f"{pay}.")


def _tasks(db: Database, project: Project, link: Link) -> list[Task]:
    """Work that was sent back takes the place of its first task. Rows that were taken back are left out, as are
    those that somebody else did in a sheet of the same batch."""
    batch = tasks.of_batch(db, project.id, link.batch_id)
    latest = {task.segment_id: task for task in batch if task.state != "withdrawn"}.values()
    return [task for task in latest if not task.done or same_person(task.translator, link.translator)]


def _pages(listed: list[Task]) -> list[list[Task]]:
    pages, characters = [[]], 0
    for task in listed:
        characters += len(task.source)
        if pages[-1] and (len(pages[-1]) == PAGE_ROWS or characters > PAGE_CHARACTERS):
            pages.append([])
            characters = len(task.source)
        pages[-1].append(task)
    return pages
