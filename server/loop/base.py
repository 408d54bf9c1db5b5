"""The project's first checkpoint: the base model, repaired for the project's language and characters."""

import uuid
from collections.abc import Iterable

from ...training.models.spec import ModelSpec
from ..jobs.records import Prepared
from ..store import checkpoints, events
from ..store.checkpoints import Checkpoint
from ..store.projects import Project
from .context import Loop


def base_spec(project: Project) -> ModelSpec:
    return ModelSpec(project.model, project.source_lang, project.target_lang, project.settings.related_lang)


def ensure_champion(loop: Loop, project: Project) -> Checkpoint:
    """The champion, which at first is the base model."""
    if project.champion_id is None:
        with loop.workspace.lock(f"base-{project.id}"):
            if loop.fresh(project).champion_id is None:
                _prepare(loop, project)
    return loop.champion(project)


def adopt(loop: Loop, project: Project, folder: str) -> None:
    with loop.db.write():
        loop.db.change("projects", project.id, champion_id=checkpoints.add(loop.db, project, "base", folder, None))


def _prepare(loop: Loop, project: Project) -> None:
    folder = f"{project.id}-base-{uuid.uuid4().hex[:12]}"
    texts = loop.db.conn.execute(
        """SELECT text FROM segments WHERE project_id = :project AND role IS NOT NULL
        UNION ALL SELECT text FROM translations WHERE project_id = :project AND role != 'test'
        UNION ALL SELECT target FROM terms WHERE project_id = :project""",
        {"project": project.id},
    )
    samples = with_new_characters(project.spelling.apply(text) for (text,) in texts)
    out = loop.workspace.checkpoint_path(folder)
    prepared: Prepared = loop.run(project, "prepare", spec=base_spec(project), texts=samples, out=out)
    adopt(loop, project, folder)
    report_characters(loop, project, prepared.added_characters)


def report_characters(loop: Loop, project: Project, added: list[str]) -> None:
    if added:
        events.record(loop.db, project.id, "notice", f"Added characters that the tokenizer lacked: {' '.join(added)}")


def with_new_characters(texts: Iterable[str]) -> list[str]:
    """A few texts that between them hold every character."""
    seen: set[str] = set()
    samples = []
    for text in texts:
        if not seen.issuperset(text):
            seen.update(text)
            samples.append(text)
    return samples
