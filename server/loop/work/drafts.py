"""Gives waiting tasks the new champion's drafts."""

from contextlib import suppress

from ....integration.studio.errors import StudioError
from ....training.decoding.settings import DecodeSettings
from ...store import tasks
from ...store.projects import Project
from ..context import Loop


def refresh(loop: Loop, project: Project) -> None:
    db, channel = loop.db, loop.channel_for(project)
    stale = tasks.where(
        db,
        project.id,
        """draft IS NOT NULL AND draft_checkpoint_id != :champion AND NOT recalled
        AND ((state = 'new' AND channel IS NULL) OR (state = 'open' AND channel = 'studio' AND :online))""",
        champion=project.champion_id,
        online=channel is not None and not project.studio_problem,
    )
    if not stale:
        return
    champion, sources = loop.champion(project), [task["source"] for task in stale]
    decoding = project.settings.only(DecodeSettings)
    texts = loop.run(project, "translate", spec=loop.spec(champion), sources=sources, decoding=decoding)
    drafts = {task["uid"]: text for task, text in zip(stale, texts, strict=True)}
    published = {task["uid"]: drafts[task["uid"]] for task in stale if task["channel"]}
    # No answer is stored between Label Studio's change and ours, so each is stored with the draft that it was shown.
    with loop.workspace.lock(f"channel-{project.id}"):
        replaced: set[str] = set()
        if channel and published:
            with suppress(StudioError):  # The older drafts will do. Trying again would run the model each time.
                replaced = channel.refresh_drafts(project, published, model_name(champion.id))
        with db.write():
            for task in stale:
                tasks.change(
                    db, [task], "1" if task["uid"] in replaced else "channel IS NULL", draft=drafts[task["uid"]]
                )
            tasks.change(db, stale, draft_checkpoint_id=champion.id)


def model_name(checkpoint_id: int | None) -> str:
    return f"checkpoint {checkpoint_id}" if checkpoint_id else ""
