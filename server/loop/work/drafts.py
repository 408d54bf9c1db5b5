"""The drafts that translators are shown."""

from collections.abc import Sequence
from contextlib import suppress

from ....integration.studio.errors import StudioError
from ...store import segments, task_changes, tasks
from ...store.checkpoints import Checkpoint
from ...store.projects import Project
from ...translation import memory
from ...translation.pipeline import suggest
from ..context import Loop
from ..models.suggesting import ProjectModel


def of_segments(loop: Loop, project: Project, champion: Checkpoint, segment_ids: Sequence[int]) -> list[str]:
    sources = [segments.by_id(loop.db, segment_id).source for segment_id in segment_ids]
    known = memory.drafts_of(loop.db, project, segment_ids)
    return [suggestion.text for suggestion in suggest(sources, ProjectModel(loop, project, "draft", champion), known)]


def refresh(loop: Loop, project: Project) -> None:
    """Give waiting tasks the new champion's drafts."""
    db, channel = loop.db, loop.channel_for(project)
    is_online = channel is not None and not project.studio_problem
    if not (stale := tasks.with_stale_draft(db, project.id, project.champion_id, in_studio_too=is_online)):
        return
    champion = loop.champion(project)
    texts = of_segments(loop, project, champion, [task.segment_id for task in stale])
    drafts = {task.uid: text for task, text in zip(stale, texts, strict=True)}
    published = {task.uid: drafts[task.uid] for task in stale if task.channel}
    # No answer is stored between Label Studio's change and ours, so each is stored with the draft that it was shown.
    with loop.workspace.lock(f"channel-{project.id}"):
        replaced: set[str] = set()
        if channel and published:
            with suppress(StudioError):  # The older drafts will do. Trying again would run the model each time.
                replaced = channel.refresh_drafts(project, published, model_name(champion.id))
        with db.write():
            for task in stale:
                task_changes.set_draft(db, task, drafts[task.uid], even_if_sent=task.uid in replaced)
            task_changes.mark_drafted(db, stale, champion.id)


def model_name(checkpoint_id: int | None) -> str:
    return f"checkpoint {checkpoint_id}" if checkpoint_id else ""
