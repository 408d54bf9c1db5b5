"""Run the GPU tests, then time training against Seq2SeqTrainer with random weights of mBART-large's size.

    python -m benchmarks.gpu

It needs no network and no data. `--rehearse` runs the same steps on the CPU with a tiny model, and records nothing.
"""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import torch
import transformers

from benchmarks.recording import record
from benchmarks.train_speed import compare
from riffle.training.models.spec import ModelSpec
from tests.support.tiny_models import WORDS, tiny_model

# MBartConfig's other defaults are mBART-large's: 12 + 12 layers of width 1,024.
MBART_LARGE: dict[str, Any] = {"vocab_size": 250_054, "scale_embedding": True, "decoder_start_token_id": 2}


def random_pairs(count: int) -> list[tuple[str, str]]:
    """Each word is one token, and the lengths spread as those of news sentences do, around 30 tokens."""
    chance = random.Random(0)
    lengths = [min(120, 3 + int(chance.lognormvariate(3.2, 0.5))) for _ in range(count)]
    return [
        (" ".join(chance.choices(WORDS.split(), k=n)), " ".join(chance.choices(WORDS.split(), k=n))) for n in lengths
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--rehearse", action="store_true")
    rehearse = parser.parse_args().rehearse
    if not rehearse and not torch.cuda.is_available():
        raise SystemExit("There is no CUDA device. Install a CUDA build of torch, or try the steps with --rehearse.")
    tests = subprocess.run(
        [sys.executable, "-m", "pytest", "-q", "-m", "gpu", "tests/training"],
        cwd=Path(__file__).parents[1],
        env=os.environ | {"HF_HUB_OFFLINE": "1"},
        check=False,
    )
    with tempfile.TemporaryDirectory() as folder:
        spec = ModelSpec(str(tiny_model("mbart50", Path(folder))), "en", "de")
        if rehearse:
            print(compare(spec, random_pairs(32), 1, "cpu"))
        else:
            transformers.MBartForConditionalGeneration(transformers.MBartConfig(**MBART_LARGE)).save_pretrained(folder)
            row = compare(spec, random_pairs(400), 3, "cuda:0")
            record("gpu", {"device": torch.cuda.get_device_name(0), "tests_passed": not tests.returncode} | row)
    raise SystemExit(tests.returncode)


if __name__ == "__main__":
    main()
