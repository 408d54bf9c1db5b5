"""Does it help to put short, easy or clean pairs first? (Appendix B.)"""

from functools import cache
from statistics import fmean

from ....selection import count_words, split_words
from ....training.decoding.settings import DecodeSettings
from ....training.metrics import sentence_chrf
from ....training.models.spec import ModelSpec
from ....training.results import Pair
from ...jobs.decoding import Translate
from ...loop.models.reverse import without_spelling
from ..report import Report
from ..rows import Row
from ..session import Materials, Session
from ..statistics.regression import slope
from . import features, runs


def plan(materials: Materials) -> runs.Plan:
    return runs.plan_of(materials, shuffles=40)


def run(lab: Session, plan: runs.Plan) -> Report:
    pairs = runs.subset(lab, 0, plan.count)
    measured = cache(lambda: _features(lab, pairs))

    def one(number: int) -> Row:
        key, order = {"shuffle": number}, runs.shuffled(lab, range(len(pairs)), 0, number)

        def result() -> Row:
            slopes = {name: slope([values[at] for at in order]) for name, values in measured().items()}
            return runs.outcome(pairs, runs.train(lab, key, [pairs[at] for at in order])) | {"slopes": slopes}

        return lab.notebook.once(key, result)

    return features.explain(lab, "Order features", lab.each(one, range(plan.shuffles)), "shuffles", "slopes")


def _features(lab: Session, pairs: list[Pair]) -> dict[str, list[float]]:
    measured, delfy = features.measures(lab, pairs), features.delfy_scores([target for _, target in lab.data["pool"]])
    sources, targets = map(list, zip(*pairs, strict=True))
    quality = map(sentence_chrf, measured.drafts, targets)
    if model := lab.settings.reverse_model:
        spec = ModelSpec(model, lab.spec.target_lang, lab.spec.source_lang)
        decoding = without_spelling(lab.settings.only(DecodeSettings))
        round_trip = lab.run("round trip", Translate(spec, targets, decoding))
        quality = map(sentence_chrf, (output.text for output in round_trip), sources)
    return {
        "target length": [count_words(target) for target in targets],
        "mean word length": [fmean(map(len, split_words(target))) for target in targets],
        "delfy": [delfy.get(target, 0.0) for target in targets],
        "translation quality": list(quality),
    } | measured.scores
