"""What goes wrong in some orders, step by step at batch size 1. (Section 6.)"""

import random
from statistics import fmean

import numpy as np
from rapidfuzz import fuzz, process

from ....integration.formats.files import read_lines
from ....selection.words import plain_words
from ....training.metrics import Statistics
from ....training.results import Pair, Snapshot
from ...translation.checks.vocabulary import foreign_share, vocabulary, word_use
from ..report import Plot, Report, plots
from ..report.tables import Table
from ..rows import Row
from ..session import Materials, Session, sha256_of
from ..statistics.estimates import Estimate
from . import runs

SNAPSHOTS = 8
FOUND_PARAPHRASES, SEARCHED_PAIRS = 10, 2000
CAPTIONS = {
    "score": "On the test set.",
    "overused words": "Words in three times as many translations as references, and wrong in at least 3% and 5.",
    "trained words never generated": "The share of the words trained so far that test needs and no translation has.",
    "translations missing a trained word": "The share of test sentences.",
    "outside words, right": "The share of translations with a word of their reference that was not trained on.",
    "outside words, wrong": "The share with a word that neither training, the source nor the reference has.",
    "paraphrase similarity": "The mean cosine similarity of the two sentences of a paraphrase pair, in the encoder.",
}


def plan(materials: Materials) -> runs.Plan:
    lists = {name: sorted(words) for name, words in _word_lists(materials).items()}
    return runs.plan_of(
        materials, shuffles=5, paraphrases=sha256_of(_paraphrases(materials)), word_lists=sha256_of(lists)
    )


def run(lab: Session, plan: runs.Plan) -> Report:
    embedded, lists = [text for pair in _paraphrases(lab) for text in pair], _word_lists(lab)

    def one(number: int) -> Row:
        key, pairs = {"shuffle": number}, runs.shuffled(lab, runs.subset(lab, 0, plan.count), 0, number)

        def result() -> Row:
            watching = {
                "snapshots": SNAPSHOTS,
                "watched": [source for source, _ in lab.data["test"]],
                "embedded": embedded,
            }
            changes = {"batch_size": 1, "epochs": lab.settings.epochs or 1}
            done = runs.train(lab, key, pairs, changes=changes, **watching)
            steps = [_step(lab, snapshot, pairs[: snapshot.step], lists) for snapshot in done.snapshots]
            return runs.outcome(pairs, done) | {"steps": steps, "tsne": _tsne(done.snapshots[-1].embeddings)}

        return lab.notebook.once(key, result)

    return _report(lab, lab.each(one, range(plan.shuffles)))


def _word_lists(materials: Materials) -> dict[str, set[str]]:
    experiment = materials.experiment
    return {name: vocabulary(read_lines(path, experiment.encoding)) for name, path in experiment.word_lists.items()}


def _paraphrases(materials: Materials) -> list[Pair]:
    """Unless the user gives some: pool sources that are worded differently, and whose references are most alike."""
    if given := materials.experiment.paraphrases:
        return materials.setup.read_pairs(given)
    pool = list({tuple(plain_words(source)): (source, target) for source, target in materials.data["pool"]}.values())
    sources, targets = zip(*random.Random(0).sample(pool, min(len(pool), SEARCHED_PAIRS)), strict=True)
    likeness, pairs = np.triu(process.cdist(targets, targets, scorer=fuzz.ratio), 1), []
    while len(pairs) < FOUND_PARAPHRASES and likeness.any():
        both = list(np.unravel_index(likeness.argmax(), likeness.shape))
        pairs.append((sources[both[0]], sources[both[1]]))
        likeness[both, :] = likeness[:, both] = 0
    return pairs


def _step(lab: Session, snapshot: Snapshot, trained: list[Pair], lists: dict[str, set[str]]) -> Row:
    test, outputs = lab.data["test"], snapshot.outputs
    use = word_use(outputs, test, vocabulary(target for _, target in trained))
    vectors = [np.array(row) / (np.linalg.norm(row) or 1) for row in snapshot.embeddings]
    similarities = [float(first @ second) for first, second in zip(vectors[::2], vectors[1::2], strict=True)]
    values = (
        Statistics(
            outputs, [target for _, target in test], lab.settings.dev_metric, [source for source, _ in test]
        ).score(),
        *(len(use.overused), use.never_generated, use.missing_trained, use.outside_right, use.outside_wrong),
        fmean(similarities or [0.0]),
    )
    foreign = {f"words of {name}": foreign_share(outputs, test, words) for name, words in lists.items()}
    overused = [word.model_dump() for word in use.overused]
    return {"step": snapshot.step, "measures": dict(zip(CAPTIONS, values, strict=True)) | foreign, "overused": overused}


def _tsne(embeddings: list[list[float]]) -> list[list[float]]:
    from sklearn.manifold import TSNE  # slow to import

    if len(embeddings) < 4:
        return []
    tsne = TSNE(perplexity=min(30, (len(embeddings) - 1) / 3), metric="cosine", method="exact", random_state=0)
    return tsne.fit_transform(np.array(embeddings)).astype(float).round(3).tolist()


def _report(lab: Session, rows: list[Row]) -> Report:
    final = [{"shuffle": row["shuffle"]} | row["steps"][-1]["measures"] for row in rows]
    names = list(rows[0]["steps"][0]["measures"])
    overused: dict[tuple[int, str], Row] = {}
    for row in rows:
        for step in row["steps"]:
            for word in step["overused"]:
                first = {"shuffle": row["shuffle"], "first seen at step": step["step"]} | word
                overused.setdefault((row["shuffle"], word["word"]), first)["last seen at step"] = step["step"]
    parts: list[Table | Plot] = [
        Table("last-step", f"The score is {runs.score_name(lab)}.", final),
        Table(
            "overuse",
            "Counts are of test sentences, when first seen. Step 0 is the base model.",
            list(overused.values()),
        ),
    ]
    for number, name in enumerate(names):
        series = {
            f"shuffle {row['shuffle']}": [(s["step"], Estimate(s["measures"][name])) for s in row["steps"]]
            for row in rows
        }
        file = (
            name.replace(",", "").replace(" ", "-") if name in CAPTIONS else f"word-list-{number - len(CAPTIONS) + 1}"
        )
        caption = CAPTIONS.get(name, f"The share of translations with {name} that no reference has.")
        parts.append(Plot(file, caption, plots.lines(series, "training step", name)))
    ranked = sorted(rows, key=lambda row: row["test_score"])
    if ranked[0]["tsne"]:
        panels = {
            f"{title}: shuffle {row['shuffle']}": row["tsne"]
            for title, row in (("best", ranked[-1]), ("worst", ranked[0]))
        }
        parts.append(
            Plot("paraphrase-map", "t-SNE at the last step. A line joins each pair.", plots.paired_points(panels))
        )
    findings = [
        f"{name[0].upper()}{name[1:]}: {min(values):.3g} to {max(values):.3g} at the last step."
        for name, values in ((name, [row[name] for row in final]) for name in names)
    ]
    return Report(
        "Failure modes", [*findings, f"These are {len(rows)} orders of one subset: cases, and not a test."], parts
    )
