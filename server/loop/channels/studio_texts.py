"""What Label Studio shows of a task, and how the texts that come back from it are read."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime, timedelta

from ....integration.studio.records import Answer, Objection, OutgoingTask
from ....integration.studio.screens import read_result
from ...store import tasks
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...text import normalize
from ...translation import isolating
from ..work import assigning, briefing_html, briefings, feedback
from ..work.drafts import model_name
from ..work.uids import kind_and_role

KEPT_FOR_AUTHOR = timedelta(days=1)
"""After this, anyone may do work that was sent back, so that a round does not wait for a person who has left."""


def outgoing(db: Database, project: Project, listed: Sequence[Task]) -> list[OutgoingTask]:
    told = briefings.of_tasks(db, project, listed)

    def shown(task: Task) -> OutgoingTask:
        briefing, bar = told[task.uid], next(iter(assigning.bars(db, project, task)), None)
        author = task.meant_for if task.is_out and task.kind == "translate" else None
        remarks = [task.comment, bar and bar.reason, author and f"This is for {author}, who translated it first."]
        kept_until = datetime.fromisoformat(task.created_at) + KEPT_FOR_AUTHOR
        return OutgoingTask(
            task.uid,
            isolating.for_editing(project, task, task.source, project.source_lang),
            task.draft and shown_draft(project, task, task.draft),
            model=model_name(task.draft_checkpoint_id),
            context=briefing.notes,
            terms=briefing.terms,
            comment="\n".join(dict.fromkeys(filter(None, remarks))) if task.is_out else feedback.on_answer(db, task),
            before=str(briefing_html.before(project, briefing)),
            after=str(briefing_html.after(project, briefing)),
            matches=str(briefing_html.matches(project, briefing, task.source)),
            not_for=bar.person if bar else "",
            kept_for=author or "",
            kept_until=kept_until.isoformat() if author else "",
        )

    return list(map(shown, listed))


def shown_draft(project: Project, task: Task, draft: str) -> str:
    return isolating.for_editing(project, replace(task, draft=draft), draft, project.target_lang)


def as_typed(db: Database, project: Project, answer: Answer) -> Answer:
    task = tasks.by_uid(db, project.id, answer.uid)
    return replace(answer, text=isolating.as_typed(project, task, answer.text)) if task else answer


def as_ordered(project: Project, task: OutgoingTask) -> OutgoingTask:
    """A task that was read back, without the marks around its codes. Its uid tells if the source had its own."""
    if isolating.OPEN in task.source and kind_and_role(project, task.uid, normalize(task.source)):
        return task
    return replace(task, source=isolating.unmarked(task.source), draft=task.draft and isolating.unmarked(task.draft))


def objection(db: Database, project: Project, uid: str, translator: str, result: object) -> Objection | None:
    """What speaks against an annotation that is about to be saved."""
    kind, text, comment = read_result(result, skipped=False)
    return feedback.objection(
        db, project, as_typed(db, project, Answer(uid, "", kind, text, translator, None, comment))
    )
