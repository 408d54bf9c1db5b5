"""Iterative back-translation (Zhao et al. 2020): each direction's model writes synthetic pairs for the other.

Synthetic pairs have a table of their own, so nothing that counts or pays for translations can meet them.
"""

import random
from collections.abc import Sequence
from dataclasses import replace

from ....training.decoding.settings import ZHAO_BEAM, DecodeSettings
from ....training.results import Pair
from ...jobs.decoding import Translate, TranslateSurest
from ...store import checkpoints, events, segments, synthetic, trainings, translations
from ...store.checkpoints import Checkpoint
from ...store.projects import Project
from ...store.rounds import Round
from ...text import normalize
from ..context import Loop
from ..work.picking import free_segments
from . import champions, learning, plans, reverse

FINAL_MODELS = 3
"""How many rounds' models of each direction `active++` uses, if `keep_checkpoints` has kept them."""

NO_TEXT = "Back-translation waits for text in the target language: riffle add {name} FILE --as monolingual"


def after_round(loop: Loop, project: Project, round: Round) -> None:
    db, project = loop.db, loop.fresh(project)
    if project.settings.back_translation == "off" or _is_done(loop, round, "synthetic"):
        return
    if not translations.references(db, project, "dev"):
        return
    monolingual = list(dict.fromkeys(segments.imported_as(db, project.id, "monolingual")))
    if not monolingual:
        events.record(db, project.id, "notice", NO_TEXT.format(name=project.name), once=NO_TEXT)
        return
    if not _is_done(loop, round, "reverse"):
        from_pool = _drafted(loop, project, loop.champion(project), free_segments(loop, project)[1], round)
        reverse.learn(loop, project, round.id, _unseen(loop, project, from_pool))
    from_target = _drafted(loop, project, reverse.champion(loop, project), monolingual, round)
    _learn(loop, project, "synthetic", round, [(source, target) for target, source in from_target])


def at_the_end(loop: Loop, project: Project, round: Round) -> None:
    """`active++`: several rounds' models translate both sides of the human pairs, and the champion learns it all."""
    db, project = loop.db, loop.fresh(project)
    labels = translations.trainable(db, project)
    if project.settings.back_translation != "active++" or not labels or _is_done(loop, round, "final"):
        return
    decoding = project.settings.only(DecodeSettings).model_copy(update=ZHAO_BEAM)
    sources, targets = [label.source for label in labels], [label.target for label in labels]
    pairs: list[Pair] = []
    for model in champions.sound(loop, checkpoints.every(db, project.id))[:FINAL_MODELS]:
        pairs += zip(sources, _translated(loop, project, model, sources, decoding), strict=True)
    for model in champions.sound(loop, checkpoints.every(db, project.id, reverse=True))[:FINAL_MODELS]:
        pairs += zip(
            _translated(loop, project, model, targets, reverse.without_spelling(decoding)), targets, strict=True
        )
    _learn(loop, project, "final", round, pairs)


def _is_done(loop: Loop, round: Round, kind: trainings.Kind) -> bool:
    return kind in trainings.kinds_in_round(loop.db, round.id)


def _translated(
    loop: Loop, project: Project, model: Checkpoint, texts: list[str], decoding: DecodeSettings
) -> list[str]:
    return [output.text for output in loop.run(project, Translate(loop.spec(model), texts, decoding))]


def _drafted(loop: Loop, project: Project, model: Checkpoint, texts: list[str], round: Round) -> list[Pair]:
    """The texts that are kept, each with the model's greedy translation."""
    settings = project.settings
    if settings.synthetic_limit and len(texts) > settings.synthetic_limit:
        texts = random.Random(project.seed_for("synthetic", round.number)).sample(texts, settings.synthetic_limit)
    decoding = settings.only(DecodeSettings)
    return loop.run(
        project,
        TranslateSurest(
            spec=loop.spec(model),
            texts=texts,
            share=1.0 if settings.back_translation == "all" else settings.synthetic_share,
            decoding=decoding if model.source_lang == project.source_lang else reverse.without_spelling(decoding),
            cache=loop.workspace.signals_path(model.folder),
        ),
    )


def _unseen(loop: Loop, project: Project, pairs: Sequence[Pair]) -> list[Pair]:
    """Without blanks, repeats, human pairs, and pairs with either side in the dev or the test set."""
    held = {
        text for role in ("dev", "test") for pair in translations.references(loop.db, project, role) for text in pair
    }
    held |= {"", *segments.evaluation_sources(loop.db, project.id)}
    human = {label.pair for label in translations.trainable(loop.db, project)}
    distinct = dict.fromkeys((normalize(source), normalize(target)) for source, target in pairs)
    return [pair for pair in distinct if held.isdisjoint(pair) and pair not in human]


def _learn(loop: Loop, project: Project, kind: trainings.Kind, round: Round, pairs: Sequence[Pair]) -> None:
    with loop.db.write():
        project, pairs = loop.fresh(project), _unseen(loop, project, pairs)
        lineage, labels = checkpoints.lineage(loop.db, project.champion_id), translations.trainable(loop.db, project)
        plan = replace(plans.plan_for(loop.db, project, lineage, labels, []), synthetic=pairs)
        if not pairs or not plan.new:
            return
        synthetic.replace(loop.db, project.id, pairs)
        plans.claim(loop.db, plan)
    learning.train(loop, project, kind, round.id, plan)
