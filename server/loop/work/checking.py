"""Checks an answer, and stores it as a new version with what was found."""

from ....integration.studio.records import Answer
from ...store import units, versions
from ...store.database import Database
from ...store.projects import Project
from ...store.tasks import Task
from ...store.versions import Finding, NewVersion, Origin, Version
from ...text import fold_spaces, same_person
from ...translation.checks import agreement, check_translation, edit_share
from ...translation.terms import Glossary

AGAINST_A_VERDICT = ("sent_back", "corrected")
"""The findings that hold an answer back even without `hold_suspects`, as a person has decided against it."""


def findings_of(db: Database, project: Project, task: Task, answer: Answer, glossary: Glossary) -> list[Finding]:
    """It stores nothing, so a translator can be told before they submit."""
    guidance, is_review = units.guidance(db, task.segment_id), task.kind == "review"
    findings = check_translation(
        task.source,
        project.spelling.apply(answer.text),
        source_lang=project.source_lang,
        target_lang=project.target_lang,
        draft=None if is_review else task.draft,
        seconds=answer.seconds,
        glossary=glossary,
        patterns=project.settings.code_patterns,
        also_source=guidance.also_source,
        max_length=guidance.max_length,
    )
    if is_review:  # The reviewer was shown what the text had been flagged for, and may let that stand.
        reviewed = versions.by_id(db, project, task.reviews_id)
        is_unchanged = fold_spaces(answer.text) == fold_spaces(reviewed.target)
        return [] if is_unchanged else [finding for finding in findings if finding not in reviewed.findings]
    return findings + (_against_verdicts(db, task, answer) if task.kind == "translate" else [])


def check_and_store(
    db: Database, project: Project, task: Task, answer: Answer, origin: Origin, glossary: Glossary, sheet: int | None
) -> Version:
    findings, earlier = findings_of(db, project, task, answer, glossary), _replace_suspects(db, task, answer)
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
        status=_status(project, findings),
        edit_share=edit_share(task.draft, project.spelling.apply(answer.text)) if task.draft else None,
        agreement=_agreement(db, project, task, answer) if is_second else None,
        findings=tuple(findings),
        sheet_import_id=sheet,
    )
    return versions.add(db, task, new)


def check_and_store_correction(
    db: Database, project: Project, task: Task, answer: Answer, reviewed: Version, glossary: Glossary
) -> Version:
    """A reviewer's own text. It takes the place of the one that they reviewed, unless it is suspect."""
    findings = findings_of(db, project, task, answer, glossary)
    _replace_suspects(db, task, answer)
    versions.replace_if_suspect(db, reviewed)
    given = answer.text, answer.translator, answer.seconds, answer.answer_id
    checked = {"status": _status(project, findings), "findings": tuple(findings)}
    return versions.add(
        db, task, NewVersion(*given, "human", reviewed.target, reviewed.is_second, reviewed=True, **checked)
    )


def holds_back(project: Project, findings: list[Finding]) -> bool:
    return any(project.settings.hold_suspects or finding.code in AGAINST_A_VERDICT for finding in findings)


def _status(project: Project, findings: list[Finding]) -> versions.Status:
    return "suspect" if holds_back(project, findings) else "accepted"


def _replace_suspects(db: Database, task: Task, answer: Answer) -> list[Version]:
    """An edit ends the wait of the answer's earlier versions. Returns all that the task has."""
    earlier = versions.of_task(db, task.id)
    for version in earlier:
        if version.answer_id == answer.answer_id:
            versions.replace_if_suspect(db, version)
    return earlier


def _against_verdicts(db: Database, task: Task, answer: Answer) -> list[Finding]:
    text, findings = fold_spaces(answer.text), []
    if text in map(fold_spaces, versions.rejected_texts(db, task.segment_id)):
        findings.append(Finding("sent_back", "This is the text that was sent back, unchanged."))
    if (correction := versions.correction_of(db, task)) and fold_spaces(correction.target) != text:
        findings.append(Finding("corrected", f"A reviewer has corrected this sentence to “{correction.target}”."))
    return findings


def _agreement(db: Database, project: Project, task: Task, answer: Answer) -> float | None:
    """With the first translator's own words. Nobody's agreement with themselves counts."""
    first = versions.first_opinion(db, task.segment_id)
    if first is None or same_person(first.translator, answer.translator):
        return None
    return agreement(project.spelling.apply(first.target), project.spelling.apply(answer.text))
