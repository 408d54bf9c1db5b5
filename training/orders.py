"""Training for the studies of data order: every epoch has the same order, and dropout has a seed of its own."""

from pathlib import Path

from .backends.choice import open_backend
from .decoding.signals import ModelSignals
from .decoding.translate import translate
from .errors import ModelError
from .evaluation import evaluate, respelled
from .fitting.adapters import usual_rate
from .fitting.examples import encode
from .models.translator import Translator
from .progress import Progress, silent
from .results import OrderedResult, OrderedRun, Snapshot
from .sweep.soup import Weights, restore, weights_of

PAPER_EPOCHS = 5


def train_in_order(
    request: OrderedRun, with_weights: bool, translator: Translator, progress: Progress = silent
) -> tuple[OrderedResult, Weights]:
    settings, pairs = request.settings, respelled(request.pairs, request.decoding)
    translator.add_missing_characters(text for pair in pairs for text in pair)
    examples, too_long = encode(translator, pairs)
    if too_long:
        raise ModelError(f"A pair is too long for the model: {too_long[0][:80]!r}. Take it out of the pool.")
    epoch = [examples[start : start + settings.batch_size] for start in range(0, len(examples), settings.batch_size)]
    batches = epoch * (settings.epochs or PAPER_EPOCHS)
    stops = {round(len(batches) * part / request.snapshots) for part in range(1, request.snapshots)}
    snapshots = [_snapshot(translator, request, 0)] if request.snapshots else []
    run = open_backend(translator, request.decoding).fine_tune(batches, settings, request.dropout_seed)
    for step in run.steps(settings.learning_rate or usual_rate(translator, settings)):
        progress("training", step, len(batches))
        if step in stops and step < len(batches):
            with run.loss.merged():
                snapshots.append(_snapshot(translator, request, step))
    run.finish()
    if request.snapshots:
        snapshots.append(_snapshot(translator, request, len(batches)))
    scores = {
        name: evaluate(translator, part, request.decoding, settings.dev_metric, progress)
        for name, part in request.scored.items()
    }
    return OrderedResult(scores=scores, snapshots=snapshots), weights_of(translator.model) if with_weights else {}


def save_mean(translator: Translator, request: OrderedRun, weights: Weights, count: int, out: Path) -> None:
    """Add a run's weights to the translator, which is the mean of the `count` - 1 runs before it."""
    translator.add_missing_characters(text for pair in respelled(request.pairs, request.decoding) for text in pair)
    mean = {name: weight.lerp_(weights[name], 1 / count) for name, weight in weights_of(translator.model).items()}
    restore(translator.model, mean)
    translator.save(out)


def _snapshot(translator: Translator, request: OrderedRun, step: int) -> Snapshot:
    embeddings = ModelSignals(lambda: translator, request.decoding).embeddings(request.embedded)
    outputs = translate(translator, request.watched, request.decoding)
    return Snapshot(step=step, outputs=outputs, embeddings=embeddings.tolist())
