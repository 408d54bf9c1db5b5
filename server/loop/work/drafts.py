"""The drafts and the near matches that translators are shown."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from ....integration.studio.errors import StudioError
from ....training.decoding.hints import TermHint
from ...store import draft_bases, segments, task_changes, tasks
from ...store.checkpoints import Checkpoint
from ...store.database import Database
from ...store.draft_bases import Basis
from ...store.projects import Project
from ...store.tasks import Task
from ...text import fingerprint
from ...translation import memory, near_drafts
from ...translation.near_drafts import NearMatch
from ...translation.pipeline import Suggestion, suggest
from ...translation.terms import glossary_of
from ..context import Loop
from ..models.suggesting import ProjectModel

REPLACED_AT_ONCE = 20
"""Polling waits while drafts are replaced in Label Studio, so it gets its turn after this many."""


class _Known(NamedTuple):
    """What people have written that bears on a segment's draft."""

    segment_id: int
    source: str
    written: Suggestion | None
    """A text for this very source. It is the draft, whatever the model writes."""
    matches: list[NearMatch]
    terms: tuple[TermHint, ...]
    revision: int

    @property
    def basis(self) -> Basis:
        return Basis(fingerprint(self.written and self.written.text, self.matches, ascii(self.terms)), self.revision)


def of_segments(loop: Loop, project: Project, champion: Checkpoint, segment_ids: Sequence[int]) -> list[str]:
    """For tasks that are about to be ordered."""
    texts = _drafted(loop, project, champion, known := _known(loop.db, project, segment_ids))
    draft_bases.save(loop.db, {each.segment_id: each.basis for each in known})
    return texts


def refresh(loop: Loop, project: Project) -> None:
    """Draft waiting tasks again if there is a new champion, or if their matches or terms have changed."""
    db, channel = loop.db, loop.channel_for(project)
    waiting = tasks.with_replaceable_draft(
        db, project.id, in_studio_too=channel is not None and not project.studio_problem
    )
    bases, revision = (
        draft_bases.of_segments(db, (task.segment_id for task in waiting)),
        draft_bases.revision(db, project.id),
    )
    doubtful, stale, unchanged = [], [], {}
    for task in waiting:
        basis = bases.get(task.segment_id) if task.draft_checkpoint_id == project.champion_id else None
        if basis is None or basis.revision != revision:
            doubtful.append((task, basis))
    if not doubtful:
        return
    for (task, basis), known in zip(
        doubtful, _known(db, project, [task.segment_id for task, _ in doubtful]), strict=True
    ):
        if basis and basis.fingerprint == known.basis.fingerprint:
            unchanged[task.segment_id] = known.basis
        else:
            stale.append((task, known))
    draft_bases.save(db, unchanged)
    champion = loop.champion(project)
    texts = _drafted(loop, project, champion, [known for _, known in stale])
    for start in range(0, len(stale), REPLACED_AT_ONCE):
        part = slice(start, start + REPLACED_AT_ONCE)
        _replace(loop, project, champion, stale[part], texts[part])


def model_name(checkpoint_id: int | None) -> str:
    return f"checkpoint {checkpoint_id}" if checkpoint_id else ""


def _known(db: Database, project: Project, segment_ids: Sequence[int]) -> list[_Known]:
    glossary, known = glossary_of(db, project), []
    with db.read():
        revision, found = draft_bases.revision(db, project.id), near_drafts.of_segments(db, project, segment_ids)
        for segment_id, written, matches in zip(
            segment_ids, memory.drafts_of(db, project, segment_ids), found, strict=True
        ):
            source = segments.by_id(db, segment_id).source
            is_for_another = written and near_drafts.was_written_for_another(db, segment_id, source, written.text)
            known.append(
                _Known(
                    segment_id,
                    source,
                    None if is_for_another else written,
                    matches,
                    glossary.term_hints(source),
                    revision,
                )
            )
    return known


def _drafted(loop: Loop, project: Project, champion: Checkpoint, known: Sequence[_Known]) -> list[str]:
    def text_of(each: _Known, made: Suggestion) -> str:
        if made.origin != "model" or not each.matches:
            return made.text
        return near_drafts.as_draft(project, each.source, each.matches[0], made.confidence, glossary) or made.text

    glossary, model = glossary_of(loop.db, project), ProjectModel(loop, project, "draft", champion)
    return list(map(text_of, known, suggest([each.source for each in known], model, [each.written for each in known])))


def _replace(
    loop: Loop, project: Project, champion: Checkpoint, stale: Sequence[tuple[Task, _Known]], texts: Sequence[str]
) -> None:
    db, channel = loop.db, loop.channel_for(project)
    drafts = {task.uid: text for (task, _), text in zip(stale, texts, strict=True)}
    published = {task.uid: drafts[task.uid] for task, _ in stale if task.channel}
    # No answer is stored between Label Studio's change and ours, so each is stored with the draft that it was shown.
    with loop.workspace.lock(f"channel-{project.id}"):
        replaced: set[str] = set()
        if channel and published:
            with suppress(StudioError):  # The older drafts will do. Trying again would run the model each time.
                replaced = channel.refresh_drafts(project, published, model_name(champion.id))
        with db.write():
            for task, _ in stale:
                task_changes.set_draft(db, task, drafts[task.uid], even_if_sent=task.uid in replaced)
            task_changes.mark_drafted(db, (task for task, _ in stale), champion.id)
            draft_bases.save(db, {known.segment_id: known.basis for _, known in stale})
