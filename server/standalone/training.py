"""One training from files, written as a model folder with its result.json."""

import json
from pathlib import Path
from typing import Any

from ...training.decoding.settings import DecodeSettings
from ...training.decoding.spelling import Spelling
from ...training.models.folders import writing
from ...training.models.spec import ModelSpec
from ...training.progress import Progress, silent
from ...training.results import Pair, TrainRequest, TrainResult
from ...training.settings import TrainSettings
from ..environment import read_environment
from ..errors import RiffleError
from ..jobs.decoding import Evaluate
from ..jobs.runner import InlineRunner
from ..jobs.training import Prepare, Train
from ..text import with_new_characters
from ..wording import counted
from .setup import Corpus, Setup, name_of

RESULT_FILE = "result.json"


def train_from(
    setup: Setup,
    labeled_file: Corpus,
    dev_file: Corpus,
    test_file: Corpus | None,
    out: Path,
    progress: Progress = silent,
) -> dict[str, Any]:
    """`out` appears whole or not at all. If nothing beats the base model on dev, it holds the base model."""
    settings, spec = setup.settings, setup.checked_spec()
    dev, test = setup.read_pairs(dev_file), setup.read_pairs(test_file) if test_file else []
    pairs = _trainable(setup, labeled_file, dev, test)
    with writing(out) as folder:
        request = TrainRequest(
            base=spec,
            champion=spec,
            new=pairs,
            dev=dev,
            test=test,
            settings=settings.only(TrainSettings),
            decoding=settings.only(DecodeSettings),
            seed=settings.seed,
            out=folder,
            always_promote=settings.always_promote,
        )
        result = InlineRunner(read_environment().cluster()).run(Train(request), progress)
        if not result.promoted:
            result = _keep_base(request, result, progress)
        summary = _summary(request, result)
        (folder / RESULT_FILE).write_text(json.dumps(summary, indent=2, ensure_ascii=False) + "\n", encoding="utf-8")
    if result.added_characters:
        setup.tell(f"Added characters that the tokenizer lacked: {' '.join(result.added_characters)}")
    if result.too_long:
        setup.tell(f"Left out {counted(len(result.too_long), 'pair')} too long for the model: see {RESULT_FILE}.")
    return summary


def saved_decoding(folder: Path) -> dict[str, Any]:
    """The decoding settings that a trained folder's scores were measured with."""
    path = folder / RESULT_FILE
    if not path.is_file():
        return {}
    try:
        settings = json.loads(path.read_text("utf-8"))["settings"]
        return {name: settings[name] for name in DecodeSettings.model_fields.keys() - {"backend"} if name in settings}
    except (ValueError, KeyError, TypeError):
        raise RiffleError(f"{path} is not as Riffle wrote it. Restore it, or delete it.") from None


def _trainable(setup: Setup, labeled_file: Corpus, dev: list[Pair], test: list[Pair]) -> list[Pair]:
    dev_sources, test_sources = ({source for source, _ in pairs} for pairs in (dev, test))
    if shared := dev_sources & test_sources:
        setup.tell(f"Dev and test share {counted(len(shared), 'source')}, so the test score is not independent.")
    labeled, held = list(dict.fromkeys(setup.read_pairs(labeled_file))), dev_sources | test_sources
    pairs = [pair for pair in labeled if pair[0] not in held]
    if not pairs:
        raise RiffleError(f"Every source in {name_of(labeled_file)} is in the dev or test set. Give separate files.")
    if len(pairs) < len(labeled):
        setup.tell(f"Left out {counted(len(labeled) - len(pairs), 'pair')} whose source is in the dev or test set.")
    return pairs


def _keep_base(request: TrainRequest, result: TrainResult, progress: Progress) -> TrainResult:
    """Scored again as saved, since added characters can change what it writes."""
    runner, spell = InlineRunner(), Spelling(request.decoding.spelling, request.decoding.code_patterns).apply
    texts = with_new_characters(text for source, target in request.new for text in (source, spell(target)))
    runner.run(Prepare(request.base, texts, request.out), progress)
    saved = ModelSpec(str(request.out), request.base.source_lang, request.base.target_lang)
    decoding, metric = request.decoding, request.settings.dev_metric
    dev, test = (
        runner.run(Evaluate(saved, pairs, decoding, metric), progress) if pairs else None
        for pairs in (request.dev, request.test)
    )
    return result.model_copy(update={"dev": dev, "test": test})


def _summary(request: TrainRequest, result: TrainResult) -> dict[str, Any]:
    return {
        "dev_chrf": result.dev.chrf,
        "test_chrf": result.test and result.test.chrf,
        "base_dev_chrf": result.champion_dev.chrf,
        "dev_interval": result.dev.interval,
        "test_interval": result.test and result.test.interval,
        "signature": result.dev.signature,
        **result.model_dump(mode="json", exclude={"dev", "test", "champion_dev", "started_from"}),
        "model": request.base.location,
        "source_lang": request.base.source_lang,
        "target_lang": request.base.target_lang,
        "pairs": len(request.new),
        "seed": request.seed,
        "settings": request.settings.model_dump(mode="json") | request.decoding.model_dump(mode="json"),
    }
