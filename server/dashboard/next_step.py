"""The one thing that a project most needs from its lead, which every page offers as a button."""

from typing import NamedTuple

from flask import g

from ..loop import stopping
from ..loop.work import budget
from ..reports.status import Status, status
from ..store import tasks
from ..store.projects import Project
from ..web.views import services
from ..wording import counted
from .site import site


class Step(NamedTuple):
    why: str
    button: str
    page: str
    """A view of the project, with any query and anchor."""
    is_action: bool = False
    """Whether the button posts to the view, and does not just lead there."""


@site.app_template_global()
def next_step() -> Step | None:
    """None where the project cannot be changed, and on an error's page, which must not read the database again."""
    if "project" not in g or g.get("refused") or not g.grant.is_admin:
        return None
    now = status(services().workspace, g.project)
    return _before_work(now) or _held_up(g.project, now) or _onwards(g.project, now)


def _before_work(now: Status) -> Step | None:
    if now.archived:
        return Step("The project is archived, so no work starts.", "Take it out of the archive", "unarchive", True)
    if not (now.pool.segments or now.labeled.segments or now.matched.segments):
        return Step("The project has no text to translate yet.", "Add text", "files")
    if now.state == "failed":
        return Step("A step has failed. The Overview says why.", "Resume", "start", True)
    return None


def _held_up(project: Project, now: Status) -> Step | None:
    """What waits for the lead, whether or not the rounds run."""
    if now.suspects:
        why = f"The checks have stopped {counted(now.suspects, 'translation')}, for you to accept or send back."
        return Step(why, "Judge the suspect translations", "translations?status=suspect")
    out = tasks.count_out(services().db, project.id)
    goes_by_sheet = services().loop.channel_for(project) is None
    if waiting := now.sent_back or (goes_by_sheet and out.get(None)):
        why = f"You have ordered {counted(waiting, 'sentence')} that no translator has been sent."
        return Step(why, "Send a batch", "batches")
    if now.spending.unpaid_words:
        why = f"Nobody has been paid for {counted(now.spending.unpaid_words, 'word')} of late work."
        return Step(why, "See the statement", "team#statement")
    if goes_by_sheet and (rows := out.get("sheet")):
        return Step(f"Translators have {counted(rows, 'row')}.", "Take in their work", "batches#import")
    if goes_by_sheet and now.state == "running" and now.step == "selecting" and now.selectable.segments:
        return Step("The round needs a batch, and none goes out by itself.", "Send a batch", "batches")
    return None


def _onwards(project: Project, now: Status) -> Step:
    if now.state == "new" and now.pool.segments:
        return Step("The text is in, and the rounds have not started.", "Start the project", "start", True)
    if now.state == "paused" and now.pool.segments:
        return Step("The rounds are paused.", "Resume", "start", True)
    if now.state == "finished" and _can_go_on(project, now):
        return Step("There is text to buy, and money for it.", "Resume", "start", True)
    if now.state != "running":
        return Step("No more work is being ordered.", "Deliver the files", "files#deliver")
    if services().studio and project.settings.use_studio and not now.spending.paid_words:
        return Step("Nobody has translated yet.", "Invite translators", "team#studio")
    return Step("The rounds go on by themselves, and nothing waits for you.", "Read what came in", "translations")


def _can_go_on(project: Project, now: Status) -> bool:
    db = services().db
    has_money = budget.ledger(db, project).allows(1, 1)
    return has_money and now.selectable.segments > 0 and stopping.why_finished(db, project) is None
