"""Keeps the held-out set of a project that has no dev set of its own. It costs nothing, as it is learned in the end."""

from random import Random

from ....training.sweep.choice import FEWEST_TO_CHOOSE_BY
from ...store import checkpoints, events, held_out, segments, translations
from ...store.database import Database
from ...store.projects import Project
from ...store.translations import Label
from ...wording import counted
from .. import held_out_sizes as sizes


def can_measure(db: Database, project: Project) -> bool:
    """Whether there is text to choose a model on, or `update` would find some."""
    if not held_out.is_used(db, project):
        return segments.has_dev(db, project.id)
    return bool(translations.held(db, project) or _wanted(db, project))


def is_too_small(sentences: int) -> bool:
    return sentences < FEWEST_TO_CHOOSE_BY


def update(db: Database, project: Project) -> None:
    """Before a training: hold out part of any existing translations, and release the oldest beyond the limit."""
    with db.write():
        if release_if_unused(db, project):
            return
        if wanted := _wanted(db, project):
            segment_ids = [label.segment_id for label in wanted]
            if segments.any_trained(db, segment_ids):
                _delete_spoiled(db, project)
            held_out.add(db, project.id, segment_ids, though_trained=True)
            message = f"Added {counted(len(wanted), 'translation')} to those held out until the last run."
            events.record(db, project.id, "notice", message)
        translated = {label.segment_id for label in translations.held(db, project)}
        held_out.release(db, [each for each in held_out.ids(db, project.id) if each in translated][: -sizes.MOST])


def release_if_unused(db: Database, project: Project) -> bool:
    """True if the project has a dev set of its own. What it held out before is then free to be learned."""
    with db.write():
        if is_unused := not held_out.is_used(db, project):
            held_out.release_all(db, project.id)
    return is_unused


def _delete_spoiled(db: Database, project: Project) -> None:
    """They have seen what is about to be held out, so an undo must not bring one back to be scored."""
    if spoiled := checkpoints.tainted(db, project.id):
        for checkpoint_id in spoiled:
            checkpoints.update(db, checkpoint_id, pruned=True)
        message = (
            "Deleted the models that learned retracted work, as they have also seen the text that is now held out."
        )
        events.record(db, project.id, "notice", message)


def _wanted(db: Database, project: Project) -> list[Label]:
    """A strategy's picks are not a fair sample of the text, so they are taken only if there is nothing else."""
    held = translations.held(db, project)
    if len(held) >= sizes.MOST:
        return []
    unseen = translations.never_trained(db, project)
    offered, taken = ([label for label in labels if label.origin == "imported"] for labels in (unseen, held))
    count = int(sizes.EXISTING_SHARE * (len(offered) + len(taken))) - len(taken)
    if not held and len(unseen) < 2:  # as when a retraction has taken the whole set
        unseen = _unseen_by_usable(db, project)
    if not held and count < 1 and len(unseen) > 1:
        offered, count = unseen, max(1, int(sizes.EXISTING_SHARE * len(unseen)))
    count = max(0, min(count, sizes.MOST - len(held)))
    return Random(project.seed_for("held out", len(offered))).sample(offered, count)


def _unseen_by_usable(db: Database, project: Project) -> list[Label]:
    """Those that went only into models which lost, or which a retraction has spoiled."""
    every = (each for reverse in (False, True) for each in checkpoints.every(db, project.id, reverse=reverse))
    usable = checkpoints.usable(db, every)
    if any(checkpoints.synthetic_pairs_learned(db, each.id) for each in usable):  # whose sources are not recorded
        return []
    seen = translations.segments_learned(db, {one.id for each in usable for one in checkpoints.lineage(db, each.id)})
    return [label for label in translations.unheld(db, project) if label.segment_id not in seen]
