"""Checks a translator's answer, and stores it as a new version with what was found."""

from ....integration.studio.records import Answer
from ...store import units, versions
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...store.versions import NewVersion, Origin, Version
from ...text import same_person
from ...translation.checks import agreement, check_translation, edit_share
from ...translation.terms import Glossary


def check_and_store(
    db: Database, project: Project, task: Task, answer: Answer, origin: Origin, glossary: Glossary, sheet: int | None
) -> Version:
    spelled, guidance = project.spelling.apply(answer.text), units.guidance(db, task.segment_id)
    findings = check_translation(
        task.source,
        spelled,
        source_lang=project.source_lang,
        target_lang=project.target_lang,
        draft=task.draft,
        seconds=answer.seconds,
        glossary=glossary,
        patterns=project.settings.code_patterns,
        also_source=guidance.also_source,
        max_length=guidance.max_length,
    )
    earlier = versions.of_task(db, task.id)
    for version in earlier:
        if version.answer_id == answer.answer_id:
            versions.replace_if_suspect(db, version)
    # Label Studio lets a second person answer a task that is done. That must not displace the paid answer.
    is_second = task.kind == "second" or (bool(earlier) and earlier[0].answer_id != answer.answer_id)
    new = NewVersion(
        answer.text,
        answer.translator,
        answer.seconds,
        answer.answer_id,
        origin,
        task.draft,
        is_second,
        status="suspect" if findings and project.settings.hold_suspects else "accepted",
        edit_share=edit_share(task.draft, spelled) if task.draft else None,
        agreement=_agreement(db, project, task, answer) if is_second else None,
        findings=tuple(findings),
        sheet_import_id=sheet,
    )
    return versions.add(db, task, new)


def _agreement(db: Database, project: Project, task: Task, answer: Answer) -> float | None:
    """With the first translator's own words. Nobody's agreement with themselves counts."""
    first = versions.first_opinion(db, task.segment_id)
    if first is None or same_person(first.translator, answer.translator):
        return None
    return agreement(project.spelling.apply(first.target), project.spelling.apply(answer.text))
