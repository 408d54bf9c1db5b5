"""Personal links. A link is a sheet on the web: its rows are reserved, paid, extended and undone as a sheet's are."""

from pydantic import BaseModel, Field

from ...integration.formats import limits
from ...integration.studio.records import Answer, Objection
from ...selection import Budget
from ..errors import Conflict, NotFound, RiffleError
from ..loop.context import Loop
from ..loop.work import answers, feedback
from ..store import events, links, projects, recalls, sheet_imports, task_changes, tasks, versions
from ..store.database import Database
from ..store.links import Link
from ..store.projects import Project
from ..store.tasks import Task
from ..text import fold_spaces, same_person
from ..translation import isolating
from . import sheets
from .effects import Effects, watching
from .people import known_as

CLOSED = {
    "expired": "This link has expired, or the project lead has stopped the work. Ask the lead if you need more time.",
    "revoked": "The project lead has closed this link. Ask for a new one if you have more to do.",
}


class SentLink(sheets.SentBatch):
    id: int | None = Field(description="Of the link, which has its address. None in a dry run.")


class AddressedLink(SentLink):
    url: str | None


class Revocation(BaseModel):
    id: int
    tasks: int = Field(description="The rows that were still out, and are free again.")
    effects: Effects


class Submission(BaseModel):
    """One sentence, as the link's page sends it."""

    id: str = Field(min_length=8, max_length=64, description="Made by the page, and the same in every repeat.")
    uid: str = Field(max_length=100)
    text: str = ""
    is_bad_source: bool = False
    insists: bool = Field(default=False, description="The person has seen the findings for this very text.")
    replaces: list[str] = Field(default=[], max_length=20, description="Earlier ones that may still be on their way.")


def send(
    loop: Loop, project: Project, translator: str, size: Budget | None = None, *, dry_run: bool = False
) -> SentLink:
    """The result holds no address, as it may be kept where a token that can only read would see it."""
    sent = sheets.export_batch(
        loop, project, None, size, translator=known_as(loop.db, project, translator), dry_run=dry_run
    )
    link = None if dry_run else links.of_batch(loop.db, sent.batch_id)
    return SentLink(id=link and link.id, **dict(sent))


def revoke(db: Database, project: Project, link_id: int, *, dry_run: bool = False) -> Revocation:
    """Close a link for good, and cancel what is not back. What it has stored stays, and stays paid."""
    with watching(db, project, dry_run=dry_run) as effects:
        if (link := links.by_id(db, project, link_id)).revoked_at:
            raise Conflict(f"Link {link.id} is revoked already.")
        rows = tasks.of_batch(db, project.id, link.batch_id)
        links.revoke(db, link.id)
        recalls.cancel(db, rows)
        recalls.recall_needless(db, project.id)
        events.record(db, project.id, "notice", f"Link {link.id}, for {link.translator}, is revoked.")
    return Revocation(id=link.id, tasks=sum(task.is_out for task in rows), effects=effects)


def find(db: Database, token: str) -> tuple[Link, Project]:
    if (link := links.by_token(db, token)) is None:
        raise NotFound("This link is not known. Check that all of its address was copied, or ask the project lead.")
    return link, projects.by_id(db, link.project_id)


def submit(db: Database, token: str, given: Submission) -> Objection | None:
    """Store a sentence, or say what speaks against it. A repeat changes nothing, even after a later edit."""
    with db.write():
        link, project = find(db, token)
        if link.state != "open":
            raise Conflict(CLOSED[link.state])
        task = tasks.by_uid(db, project.id, given.uid)
        if task is None or task.batch_id != link.batch_id:
            raise NotFound("This sentence is not part of your batch. Load the page again.")
        if task.state == "withdrawn" or (task.done and not same_person(task.translator, link.translator)):
            raise Conflict("This sentence is no longer reserved for you.")
        if task_changes.has_answer(db, task, given.id):
            return None
        if _was_sent_back(db, task):
            raise Conflict("This sentence has been sent back to you. Load the page again to see why.")
        answer = _as_answer(project, link, task, given)
        is_stored = _is_stored(db, task, answer)
        found = None if is_stored else feedback.objection(db, project, answer)
        if found and (found.is_final or not given.insists):
            return found
        for name in (*given.replaces, given.id):
            task_changes.is_new_answer(db, task, name, "")
        if is_stored:
            return None
        answers.record(db, project, [answer], sheet=_import_of(db, project, link) if answer.text else None)
        if task.is_out and not any(row.is_out for row in tasks.of_batch(db, project.id, link.batch_id)):
            events.record(db, project.id, "notice", f"{link.translator} has finished link {link.id}.")
    return None


def _was_sent_back(db: Database, task: Task) -> bool:
    """Whether the link now shows a later task in its place."""
    others = tasks.of_segment(db, task.project_id, task.segment_id)
    return any(each.batch_id == task.batch_id and each.id > task.id and each.state != "withdrawn" for each in others)


def _as_answer(project: Project, link: Link, task: Task, given: Submission) -> Answer:
    if given.is_bad_source:
        if task.done:
            raise Conflict("This sentence has your translation already. Tell the project lead what is wrong with it.")
        return Answer(task.uid, "sheet", "bad_source", "", link.translator, None)
    text = isolating.as_typed(project, task, given.text)
    if not text.strip() or "\0" in text:
        raise RiffleError("Write a translation first.")
    if len(text) > limits.MAX_SEGMENT_CHARACTERS:
        raise RiffleError(f"A translation can have at most {limits.MAX_SEGMENT_CHARACTERS:,} characters.")
    return Answer(task.uid, "sheet", "translation", text, link.translator, None)


def _is_stored(db: Database, task: Task, answer: Answer) -> bool:
    own = versions.of_task(db, task.id)
    return bool(own) and fold_spaces(own[-1].target) == fold_spaces(answer.text)


def _import_of(db: Database, project: Project, link: Link) -> int:
    """A link's answers are one sheet import, until that is undone, moved, or edited by a later one."""
    last = sheet_imports.by_id(db, project, link.sheet_import_id) if link.sheet_import_id else None
    is_theirs = last and not last.undone_at and same_person(last.translator, link.translator)
    if last and is_theirs and not sheet_imports.later_edit(db, last.id):
        return last.id
    links.note_import(db, link.id, import_id := sheet_imports.add(db, project.id, f"link {link.id}", link.translator))
    return import_id
