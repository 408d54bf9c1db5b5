"""Token entropy on a GPU at mBART-large's size: Riffle beside `generate`, both in bfloat16. It needs no download.

    python -m benchmarks.scoring_gpu

The weights are random, so no output ends by itself: each stops at 1.3 l + 5 tokens, about a real translation's length.
`generate` runs a batch to its longest row's cap, as it would run to its longest translation.
"""

import argparse
import json
import random
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any

import torch
import transformers

from benchmarks.scoring_peers import BATCH, generate_batch
from riffle.training.backends.batching import Padded
from riffle.training.decoding.pieces import pieces_of
from riffle.training.decoding.settings import PAPER, DecodeSettings
from riffle.training.decoding.signals import ModelSignals
from riffle.training.models.spec import ModelSpec
from riffle.training.models.translator import Translator, load
from tests.support.tiny_models import WORDS, tiny_model

RESULTS = Path(__file__).parent / "results" / "scoring_gpu.json"
SETTINGS = DecodeSettings.model_validate(PAPER)


def random_mbart(device: str, small: bool) -> Translator:
    with TemporaryDirectory() as folder:
        translator = load(ModelSpec(str(tiny_model("mbart50", Path(folder))), "en", "de"), device)
    if not small:
        torch.manual_seed(0)
        with torch.device(device):
            # The class's defaults are mBART-large's 12 + 12 layers of width 1,024.
            model = transformers.MBartForConditionalGeneration(transformers.MBartConfig(vocab_size=250_054))
        model.generation_config = translator.model.generation_config
        translator.model = model.eval()
    return translator


def with_riffle(translator: Translator, texts: list[str]) -> None:
    ModelSignals(lambda: translator, SETTINGS).statistic("mean_entropy", texts)


def with_generate(translator: Translator, texts: list[str]) -> None:
    for start in range(0, len(texts), BATCH):
        pieces = pieces_of(translator, texts[start : start + BATCH], SETTINGS)
        batch = Padded(pieces, translator.pad_id, translator.device)
        inputs = {"input_ids": batch.tokens, "attention_mask": batch.real.long()}
        tokens, _ = generate_batch(translator.model, inputs, max(piece.cap for piece in pieces), forced=1)
        translator.texts_of(tokens.tolist())


def measure(score: Callable[[Translator, list[str]], None], translator: Translator, texts: list[str]) -> dict[str, Any]:
    """Both contenders end by copying their results to the host, so the clock needs no further synchronising."""
    on_gpu = translator.device.type == "cuda"
    score(translator, texts[:BATCH])
    if on_gpu:
        torch.cuda.reset_peak_memory_stats(translator.device)
    started = perf_counter()
    score(translator, texts)
    seconds = round(perf_counter() - started, 3)
    return {"seconds": seconds, "peak_gb": torch.cuda.max_memory_allocated(translator.device) / 1e9 if on_gpu else None}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--segments", type=int, default=1012)
    parser.add_argument("--check", action="store_true", help="try the script with a tiny model on the CPU")
    arguments = parser.parse_args()
    if not arguments.check and not torch.cuda.is_available():
        raise SystemExit("This benchmark needs a CUDA device. --check tries the script without one.")
    translator = random_mbart("cpu" if arguments.check else "cuda", small=arguments.check)
    draw = random.Random(0)
    # One token a word, and about 30 to a sentence.
    texts = [
        " ".join(draw.choices(WORDS.split(), k=1 + int(draw.gammavariate(8, 3.6)))) for _ in range(arguments.segments)
    ]
    ours = measure(with_riffle, translator, texts)
    if not arguments.check and torch.cuda.is_bf16_supported(including_emulation=False):
        translator.model.to(torch.bfloat16)
    theirs = measure(with_generate, translator, texts)
    report = {"segments": len(texts), "riffle": ours, "generate": theirs}
    report["speedup"] = round(theirs["seconds"] / ours["seconds"], 2)
    print(json.dumps(report, indent=2))
    if not arguments.check:
        RESULTS.write_text(json.dumps(report | {"device": torch.cuda.get_device_name()}, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
