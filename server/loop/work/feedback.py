"""What a translator or a reviewer is told of their answer, before they submit it and afterwards."""

from dataclasses import replace

from ....integration.studio.records import Answer, Objection
from ...store import tasks, translations, versions
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...store.versions import Version
from ...text import fold_spaces
from ...translation.terms import glossary_of
from . import assigning, checking


def objection(db: Database, project: Project, answer: Answer) -> Objection | None:
    """What speaks against an answer that is not stored yet."""
    if (task := tasks.by_uid(db, project.id, answer.uid)) is None:
        return None
    if reason := assigning.refusal(db, project, task, answer.translator):
        return Objection([reason], is_final=True)
    if answer.kind == "empty":
        return Objection(["The box is empty, so no translation would be stored."])
    if answer.kind != "translation":
        return None
    # Without the time, as a warning about haste would only teach people to wait.
    findings = checking.findings_of(db, project, task, replace(answer, seconds=None), glossary_of(db, project))
    return Objection([finding.message for finding in findings]) if findings else None


def on_answer(db: Database, task: Task) -> str:
    """What has become of a task's latest answer. It is empty if that is simply in use."""
    if not (own := versions.of_task(db, task.id)):
        return ""
    last = own[-1]
    found = " ".join(finding.message for finding in last.findings)
    if last.status == "retracted":
        return "The project lead has taken this answer out of use."
    if last.status == "rejected":
        return "This answer was not accepted."
    if corrected := correction_over(db, task, last):
        return corrected
    if last.status == "suspect":
        earlier = " The earlier text stays in use." if translations.text_in_use(db, task.segment_id) else ""
        return f"{found} This answer is not used until it is put right, or the project lead accepts it.{earlier}"
    return "" if last.reviewed or last.status == "replaced" else found


def correction_over(db: Database, task: Task, last: Version) -> str:
    """Says whose other text is used in place of a task's latest answer. It is empty if nobody has corrected that."""
    in_use = next((each for each in versions.of_segments(db, [task.segment_id]) if each.in_use), None)
    if in_use and in_use.origin == "correction" and task.kind != "second":
        who, correction = "The project lead", in_use
    elif (correction := versions.correction_of(db, task)) and correction.id > last.id:
        who = "A reviewer"
    else:
        return ""
    is_changed = fold_spaces(correction.target) != fold_spaces(last.target)
    return f"{who} has corrected this sentence to “{correction.target}”." if is_changed else ""
