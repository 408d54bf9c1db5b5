"""Confidence for a bare model, from the default alone, and for a project, from the default and its own examples."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache

from ....training.codes.output import Output
from ....training.results import Pair
from ...store import checkpoints, predictions
from ...store.database import Database
from ...store.predictions import Outcome, Prediction
from ...store.projects import Project
from ...text import normalize
from ..matches import nearest
from .features import OF_SOURCE, Vocabulary, features_of
from .regression import Example, Regression, default

MOST_EXAMPLES, MOST_VOCABULARY_PAIRS = 1000, 5000
_CHUNK = 2000


def of_bare_model(sources: Sequence[str], outputs: Sequence[Output], source_lang: str, target_lang: str) -> list[float]:
    rows = (
        features_of(source, output, (source_lang, target_lang), Vocabulary(), None)
        for source, output in zip(sources, outputs, strict=True)
    )
    return [round(default().predict([row])[0], 3) for row in rows]


def of_project(
    db: Database,
    project: Project,
    checkpoint_id: int,
    sources: Sequence[str],
    outputs: Sequence[Output],
    *,
    are_drafts: bool = False,
) -> list[float]:
    """One for each output of the checkpoint.

    Drafts are stored, to be learned from when their translations come. Otherwise nothing is written.
    """
    if not sources:
        return []
    regression, confidences = learned(db, project, checkpoint_id), []
    for made in described(db, project, sources, outputs):
        confidences += [round(each, 3) for each in regression.predict([each.features for each in made])]
        if are_drafts:
            predictions.save(db, project.id, checkpoint_id, made)
    return confidences


def of_sources(db: Database, project: Project, checkpoint_id: int, sources: Sequence[str]) -> list[float]:
    """From the sources alone, for a model that it would cost money to ask."""
    chunks = described(db, project, sources, [Output(source) for source in sources])
    rows = [{name: each.features[name] for name in OF_SOURCE} for chunk in chunks for each in chunk]
    return learned(db, project, checkpoint_id).predict(rows)


def remember_dev(
    db: Database,
    project: Project,
    checkpoint_id: int,
    run: str,
    sources: Sequence[str],
    outputs: Sequence[Output],
    *,
    without_own: bool = False,
) -> None:
    """The outputs must have been written without sight of the dev set's references."""
    made = [each for chunk in described(db, project, sources, outputs, without_own=without_own) for each in chunk]
    predictions.save(db, project.id, checkpoint_id, made, run)


def learned(db: Database, project: Project, checkpoint_id: int) -> Regression:
    """The examples are read each time, so an answer or a retraction counts at once. The same ones are fitted once."""
    with db.read():
        if lineage := checkpoints.lineage(db, checkpoint_id):  # a last run's model goes by its parent's examples
            checkpoint_id = checkpoints.measurable(db, project, lineage[0]).id
        found = predictions.outcomes(db, project.id, checkpoint_id, MOST_EXAMPLES)
    # A source counts once, however many checkpoints have translated it.
    distinct = {each.source_digest: each for each in reversed(found)}.values()
    respell = project.spelling.apply
    return _fitted(checkpoint_id, tuple(each._replace(reference=respell(each.reference)) for each in distinct))


def described(
    db: Database, project: Project, sources: Sequence[str], outputs: Sequence[Output], *, without_own: bool = False
) -> Iterator[list[Prediction]]:
    """The outputs with their features, some thousands at a time. `without_own` is that of `nearest`."""
    vocabulary = _vocabulary(tuple(predictions.latest_pairs(db, project.id, MOST_VOCABULARY_PAIRS)))
    languages = project.source_lang, project.target_lang
    for start in range(0, len(sources), _CHUNK):
        part = slice(start, start + _CHUNK)
        found = nearest(db, project, sources[part], without_own=without_own)
        yield [
            Prediction(source, output.text, features_of(source, output, languages, vocabulary, next(iter(own), None)))
            for source, output, own in zip(sources[part], outputs[part], found, strict=True)
        ]


@lru_cache(maxsize=8)
def _vocabulary(pairs: tuple[Pair, ...]) -> Vocabulary:
    return Vocabulary.of(pairs)


@lru_cache(maxsize=16)
def _fitted(checkpoint_id: int, outcomes: tuple[Outcome, ...]) -> Regression:
    examples = [
        Example(
            json.loads(each.features),
            _score(each.text, each.reference),
            None if each.checkpoint_id == checkpoint_id else each.checkpoint_id,
            each.was_shown,
        )
        for each in outcomes
    ]
    return default().updated(examples)


@lru_cache(maxsize=16 * MOST_EXAMPLES)
def _score(text: str, reference: str) -> float:
    from ....training.metrics import sentence_chrf  # sacreBLEU is slow to import.

    return sentence_chrf(normalize(text), normalize(reference)) / 100
