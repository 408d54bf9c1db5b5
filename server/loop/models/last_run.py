"""The last run: once nothing more will be bought, it learns what is still held out.

No text is left to score its model on, so that model is only checked for collapse. Later trainings, scores and tunings
go back to its parent, which keeps the held-out set unseen if the project goes on.
"""

from dataclasses import replace

from ...store import checkpoints, held_out, pay, trainings, translations
from ...store.database import Database
from ...store.projects import Project
from ...text import fingerprint
from .. import held_out_sizes as sizes
from ..context import Loop
from ..work import planning
from . import holding_out, learning, plans
from .plans import TrainingPlan


def is_due(db: Database, project: Project, finished_rounds: int = 0) -> bool:
    """Whether next to nothing more can be bought or is still out."""
    most_rounds = project.settings.rounds
    if project.state == "finished" or (most_rounds and finished_rounds >= most_rounds):
        return True
    paid = pay.paid_for(db, project.id, evaluation=False).words
    return planning.progress(db, project).total - paid <= sizes.NEARLY_NOTHING * paid


def learn_to_the_end(loop: Loop, project: Project, kind: trainings.Kind, round_id: int | None = None) -> None:
    """A set that is too small to choose by would decide nothing, so the last run then takes the new pairs too."""
    holding_out.update(loop.db, loop.fresh(project))
    if not run(loop, project, round_id, with_new=True):
        learning.learn(loop, project, kind, round_id)
        run(loop, project, round_id)


def run(loop: Loop, project: Project, round_id: int | None = None, *, with_new: bool = False) -> bool:
    """Whether it made a new champion."""
    while True:
        with loop.db.write():
            project = loop.fresh(project)
            if (plan := next_plan(loop.db, project, with_new=with_new)) is None:
                return False
            plans.claim(loop.db, plan)
        if learning.train(loop, project, "last", round_id, plan):
            return loop.champion(project).id != plan.champion.id


def next_plan(db: Database, project: Project, *, with_new: bool = False) -> TrainingPlan | None:
    """None if the champion has learned it all, or if no training has won yet. Pairs that lost on dev stay out."""
    if not held_out.is_used(db, project) or project.champion_id is None:
        return None
    lineage = checkpoints.lineage(db, project.champion_id)
    plan = plans.plan_for(db, project, lineage, [], [])
    if not plan.dev or plan.start.kind in checkpoints.FOUNDATIONS:
        return None
    labels, unheld = translations.trainable(db, project, with_held_out=True), set(translations.trainable(db, project))
    by_start, by_champion = (plans.learned_of(db, project, each, labels) for each in (plan.start, plan.champion))
    if with_new and not _may_go_unmeasured(db, project, len(plan.dev), len(unheld - by_start), len(by_start)):
        return None
    new = [each for each in labels if each not in by_start and (with_new or each not in unheld or each in by_champion)]
    if by_champion.issuperset(new):
        return None
    inputs = fingerprint("last", plan.start.folder, [label.translation_id for label in new], plans.recipe(project))
    if trainings.was_tried(db, project.id, inputs, (checkpoint.id for checkpoint in lineage)):
        return None
    return replace(plan, new=new, earlier=[label for label in labels if label in by_start], inputs=inputs)


def _may_go_unmeasured(db: Database, project: Project, held: int, new: int, learned: int) -> bool:
    """Only while the trainings are winning, and the measured model says something about the last one."""
    return (
        holding_out.is_too_small(held)
        and new <= sizes.MOST_UNMEASURED * learned
        and trainings.last_has_won(db, project.id)
        and project.settings.back_translation == "off"
        and plans.next_plan(db, project, "background") is None
    )
