"""Makes sure that a project has a champion: at first the base model, and after damage the last sound ancestor."""

from collections.abc import Iterable

from ....training.models.spec import ModelSpec
from ...errors import Conflict
from ...jobs.training import Prepare
from ...store import checkpoints, checksums, events, projects, translations
from ...store.checkpoints import Checkpoint
from ...store.projects import Project
from ...text import with_new_characters
from ..context import Loop
from ..readiness import rebuild_wait


def ensure_champion(loop: Loop, project: Project) -> Checkpoint:
    """The champion. It, and the models that a restart begins from, are as they were written."""
    if _needs_work(loop, project):
        with loop.workspace.lock(f"base-{project.id}"):
            while (project := loop.fresh(project)).champion_id is None:
                start_from(loop, project, prepare(loop, project, project.base_spec))
            while damaged := _damaged(loop, project):
                _replace(loop, project, damaged)
    return loop.champion(project)


def finished_champion(loop: Loop, project: Project) -> Checkpoint:
    """The champion, for text or a model that leaves Riffle. One that only stands in until a rebuild is refused."""
    champion = ensure_champion(loop, project)
    if (project := loop.fresh(project)).requested == "rebuild":
        raise Conflict(rebuild_wait(loop.workspace, project))
    return champion


def start_from(loop: Loop, project: Project, folder: str) -> None:
    """Not if the lead has changed the base model while this one was prepared."""
    with loop.db.write():
        if loop.fresh(project).model == project.model:
            projects.update(loop.db, project.id, champion_id=checkpoints.add(loop.db, project, "base", folder, None))


def prepare(loop: Loop, project: Project, spec: ModelSpec) -> str:
    """Save the model with the characters of the project's text, and return its folder's name."""
    loop.db.check_writable()
    samples = with_new_characters(
        project.spelling.apply(text) for text in translations.known_texts(loop.db, project.id)
    )
    out = loop.new_checkpoint_path(project, "base")
    added = loop.run(project, Prepare(spec, samples, out))
    checksums.write(out)
    report_characters(loop, project, added)
    return out.name


def is_sound(loop: Loop, checkpoint: Checkpoint) -> bool:
    return checksums.is_intact(loop.workspace.checkpoint_path(checkpoint.folder))


def sound(loop: Loop, listed: Iterable[Checkpoint]) -> list[Checkpoint]:
    """Those that are on disk as they were written, and have learned no retracted work."""
    return [checkpoint for checkpoint in checkpoints.usable(loop.db, listed) if is_sound(loop, checkpoint)]


def report_characters(loop: Loop, project: Project, added: list[str]) -> None:
    if added:
        events.record(loop.db, project.id, "notice", f"Added characters that the tokenizer lacked: {' '.join(added)}")


def _needs_work(loop: Loop, project: Project) -> bool:
    return loop.fresh(project).champion_id is None or _damaged(loop, project) is not None


def _damaged(loop: Loop, project: Project) -> Checkpoint | None:
    needed = checkpoints.needed(loop.db, loop.fresh(project).champion_id)
    return next((each for each in needed if not is_sound(loop, each)), None)


def _replace(loop: Loop, project: Project, damaged: Checkpoint) -> None:
    """No translation is lost with a model, so what it had learned is learned again."""
    db, lost = loop.db, f"Checkpoint {damaged.id} is damaged or missing"
    if damaged.parent_id is None:
        folder = prepare(loop, project, project.base_spec)
        with db.write():
            checkpoints.update(db, damaged.id, folder=folder, pruned=False, dev_score_id=None, test_score_id=None)
            events.record(db, project.id, "notice", f"{lost}, and was made again from the base model.")
        return
    with db.write():
        checkpoints.update(db, damaged.id, pruned=True)
        if loop.fresh(project).champion_id == damaged.id:
            lineage = checkpoints.lineage(db, damaged.id)
            ancestor = next(iter(checkpoints.usable(db, lineage)), lineage[-1])
            checkpoints.fall_back_to(db, project.id, ancestor, f"{lost}. ")
