"""Do the metrics that active learning maximises tell a good subset from a bad one? (Figure 2 and Table 1.)"""

from statistics import fmean

import numpy as np

from ....training.results import Pair
from ...translation.checks.vocabulary import vocabulary
from ..report import Report
from ..rows import Row
from ..session import Materials, Session
from . import features, runs


def plan(materials: Materials) -> runs.Plan:
    return runs.plan_of(materials, subsets=60)


def run(lab: Session, plan: runs.Plan) -> Report:
    delfy = [features.delfy_scores(list(side)) for side in zip(*lab.data["pool"], strict=True)]

    def one(number: int) -> Row:
        key, pairs = {"subset": number}, runs.subset(lab, number, plan.count)
        return lab.notebook.once(
            key, lambda: runs.outcome(pairs, runs.train(lab, key, pairs)) | {"metrics": _metrics(lab, pairs, delfy)}
        )

    return features.explain(lab, "Subsets", lab.each(one, range(plan.subsets)), "subsets", "metrics")


def _metrics(lab: Session, pairs: list[Pair], delfy: list[dict[str, float]]) -> dict[str, float]:
    """The paper does not say which side's vocabulary it counts. This is the target's."""
    measured = features.measures(lab, pairs)
    own, test = (vocabulary(target for _, target in part) for part in (pairs, lab.data["test"]))
    return {
        "vocabulary size": len(own),
        "share of vocabulary in test": len(own & test) / max(1, len(own)),
        "share of test vocabulary seen": len(own & test) / max(1, len(test)),
        "delfy of source": fmean(delfy[0][source] for source, _ in pairs),
        "delfy of target": fmean(delfy[1].get(target, 0.0) for _, target in pairs),
        "squared distance from centre": float(np.var(measured.embeddings, axis=0).sum()),
        "lowest token probability": min(measured.scores["token probability"]),
    } | {name: fmean(values) for name, values in measured.scores.items()}
