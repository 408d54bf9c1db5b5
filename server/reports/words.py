"""The vocabulary of a project's selected text, and of its champion's translations."""

from ..store import checkpoints, scores, segments, translations
from ..store.database import Database
from ..store.projects import Project
from ..translation.checks import vocabulary
from ..translation.checks.vocabulary import TextProfile, WordUse


def selected_text(db: Database, project: Project) -> TextProfile:
    """Of the sources that Riffle picked from the pool. It reads the whole pool."""
    picked = segments.picked_sources(db, project.id)
    pool, test = (segments.texts(db, project.id, role) for role in ("pool", "test"))
    return vocabulary.profile(picked, vocabulary.vocabulary(pool), vocabulary.vocabulary(test))


def champion_words(db: Database, project: Project) -> WordUse | None:
    """From its stored translations of the dev set. None until it has been scored."""
    lineage = checkpoints.lineage(db, project.champion_id)
    if not lineage:
        return None
    scored = checkpoints.measurable(db, project, lineage[0])
    outputs = scores.outputs(db, scored.dev_score_id)
    pairs = [pair for pair in translations.references(db, project, "dev") if pair[0] in outputs]
    if not pairs:
        return None
    trained = vocabulary.vocabulary(checkpoints.learned_texts(db, scored.id, "labeled").values())
    return vocabulary.word_use([outputs[source] for source, _ in pairs], pairs, trained)
