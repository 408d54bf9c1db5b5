"""A round of training: fine-tune several shuffles, pick the best model, and keep it if it beats the champion."""

import copy
import math
import random
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from .backends.choice import open_backend
from .codes.learning import masked_pairs
from .devices import is_out_of_memory, prepare_device
from .errors import ModelError
from .evaluation import evaluate, respelled
from .fitting.adapters import adapter_rank, usual_rate
from .fitting.examples import encode
from .fitting.optimizer import read_state, write_state
from .fitting.shuffles import TrainingData
from .metrics import gain_interval, score_outputs
from .models.translator import Translator, load
from .progress import Progress, silent
from .results import Evaluation, Pair, TrainRequest, TrainResult
from .settings import TrainSettings
from .sweep.search import find_schedule, first_guess, with_smoothing
from .sweep.shuffle import RoundSetup
from .sweep.soup import weights_of
from .sweep.sweep import Sweep
from .workers import StartWorkers

_DEV_LOSS_PAIRS = 64
_NO_DEV_SCORES = {"dev_chrf": None, "dev_score": None, "dev_loss": None}


def train(
    request: TrainRequest,
    devices: Sequence[str],
    progress: Progress = silent,
    start_workers: StartWorkers | None = None,
) -> TrainResult:
    """Write the round's winner to `request.out` if it beats the champion on dev. Shuffles share the devices."""
    try:
        return _train(_prepared(request), devices, progress, start_workers)
    except Exception as error:
        if not is_out_of_memory(error):
            raise
        raise ModelError(
            "The device ran out of memory, and smaller micro-batches cannot help. "
            "Set lora_rank=16 or gradient_checkpointing=true, or use a smaller model."
        ) from None


def _train(
    request: TrainRequest, devices: Sequence[str], progress: Progress, start_workers: StartWorkers | None
) -> TrainResult:
    settings = request.settings
    translator = load(request.champion, devices[0], progress)
    champion_dev = _champion_dev(translator, request, progress)
    if settings.start_from == "base" and request.base != request.champion:
        del translator
        translator = load(request.base, devices[0], progress)
    pairs = [*request.earlier, *request.new]
    masked = {pair: forms for pair in pairs if (forms := masked_pairs(*pair, request.decoding.code_patterns))}
    if masked:
        translator.code_form = "stand-ins"
    added = translator.add_missing_characters(text for pair in chain(pairs, *masked.values()) for text in pair)
    # The system's temporary folder may itself lie in memory. A cluster's workers share no folder with this machine.
    scratch = None if start_workers else request.out.parent
    setup, too_long = _round_setup(translator, request, masked, with_smoothing(settings, champion_dev.chrf), scratch)
    copies = [] if start_workers else [_copy_to(translator, device) for device in devices[1 : settings.shuffles]]
    sweep = Sweep([translator, *copies], setup, request.seed, progress, start_workers and start_workers(translator))
    usual = first_guess(usual_rate(translator, settings), champion_dev.chrf)
    with_adapters = bool(adapter_rank(translator, settings))
    remembered = (
        request.remembered if request.remembered and request.remembered.with_adapters == with_adapters else None
    )
    schedule = find_schedule(sweep, usual, remembered, request.keeps_guess)
    sweep.run_shuffles(schedule)
    winner = sweep.finish(keep_soup=request.learns_dev)

    dev, test, gain, promoted, candidates = champion_dev, None, None, winner is not None, sweep.candidates
    if request.learns_dev:
        candidates = [each.model_copy(update=_NO_DEV_SCORES) for each in candidates]
    elif winner is not None:
        gain = gain_interval(winner.dev.outputs, champion_dev.outputs, [target for _, target in request.dev])
        promoted = request.promotes(winner.dev, champion_dev, gain)
        dev = winner.dev if promoted else champion_dev
    if promoted:
        test = _score(translator, request.test, request, "scoring test", progress)
        open_backend(translator, request.decoding).save(request.out)
        if settings.keep_optimizer:
            write_state(sweep.optimizer_state, request.out)
    return TrainResult(
        promoted=promoted,
        started_from=settings.start_from,
        candidates=candidates,
        champion_dev=champion_dev,
        dev=dev,
        test=test,
        gain_interval=gain,
        schedule=schedule.model_copy(update={"with_adapters": with_adapters}),
        label_smoothing=setup.settings.label_smoothing or 0.0,
        steps=sweep.steps,
        search=sweep.trials,
        added_characters=added,
        too_long=too_long,
    )


def _prepared(request: TrainRequest) -> TrainRequest:
    if not request.dev:
        raise ModelError("There is no dev set to choose a model on. Add 100 or more pairs as dev.")
    if not request.new and not request.earlier:
        raise ModelError("There are no pairs to train on. Add some translations first.")
    names = ("new", "earlier", "dev")
    return request.model_copy(update={name: respelled(getattr(request, name), request.decoding) for name in names})


def _champion_dev(champion: Translator, request: TrainRequest, progress: Progress) -> Evaluation:
    known, metric = request.champion_dev, request.settings.dev_metric
    if known is None:
        return evaluate(champion, request.dev, request.decoding, metric, _named("scoring the champion", progress))
    sources, references = zip(*request.dev, strict=True)
    return known if known.metric == metric else score_outputs(known.outputs, references, metric, sources)


def _score(
    translator: Translator, pairs: Sequence[Pair], request: TrainRequest, stage: str, progress: Progress
) -> Evaluation | None:
    if not pairs:
        return None
    return evaluate(translator, pairs, request.decoding, request.settings.dev_metric, _named(stage, progress))


def _named(stage: str, progress: Progress) -> Progress:
    return lambda _, done, total: progress(stage, done, total)


def _round_setup(
    translator: Translator,
    request: TrainRequest,
    masked: dict[Pair, list[Pair]],
    settings: TrainSettings,
    scratch: Path | None,
) -> tuple[RoundSetup, list[str]]:
    new, too_long = encode(translator, request.new, masked)
    earlier, earlier_too_long = encode(translator, request.earlier, masked)
    if settings.start_from == "base" or not request.new:
        data, too_long = TrainingData(earlier + new), earlier_too_long + too_long
    else:
        data = TrainingData(new, earlier, min(len(earlier), math.ceil(settings.replay * len(new))))
    if not data.per_epoch:
        raise ModelError(
            f"Every pair to train on is longer than the model's {translator.max_tokens} tokens. "
            "Split the segments into sentences."
        )
    dev, _ = encode(translator, random.Random(0).sample(request.dev, min(len(request.dev), _DEV_LOSS_PAIRS)))
    resumes = settings.keep_optimizer and settings.start_from == "champion"
    state = read_state(request.champion.location) if resumes else {}
    start = weights_of(translator.model, scratch)
    return RoundSetup(start, data, request.dev, dev, settings, request.decoding, state, scratch=scratch), too_long


def _copy_to(translator: Translator, device: str) -> Translator:
    prepare_device(device)
    duplicate = copy.deepcopy(translator)
    duplicate.model.to(device)
    return duplicate
