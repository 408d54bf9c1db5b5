"""What keeping codes costs in chrF++, and how many codes the last resort has to place.

    python -m benchmarks.codes TRACK --words 1200 --work FOLDER --released PYTHON [--test]

PYTHON is that of a checkout of commit 769c956, which trains and decodes the baseline. Both arms learn the same pairs
on the same schedule. Without --test the sets are dev and unused pairs of the pool, and nothing is recorded.
Models and outputs are kept in FOLDER, so a stopped run resumes.
"""

import argparse
import json
import random
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import torch
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

from riffle.training.codes.comparing import placeholder_problem
from riffle.training.codes.protected import protected_codes
from riffle.training.decoding.settings import DecodeSettings
from riffle.training.decoding.translate import translate_outputs
from riffle.training.metrics import score_outputs
from riffle.training.models.translator import load
from riffle.training.results import Pair

from .codes_released import tuned
from .recording import record, recorded
from .train_tracks import Track, read_track, track_arguments

POOL_PAIRS, TAGGED_PAIRS = 200, 100
PROMPT = "translate English to German: "

Outputs = dict[str, list[Any]]


def sets_of(track: Track, test: bool) -> dict[str, list[Pair]]:
    """Test has few codes and no tags. Unused pairs of the pool add both: the first for choices, the last for report."""
    unused = track.unused[::-1] if test else track.unused
    coded = [pair for pair in unused if protected_codes(pair[0])][:POOL_PAIRS]
    plain = [pair for pair in unused if not protected_codes(pair[0]) and len(pair[0].split()) >= 5][:TAGGED_PAIRS]
    tagged = [(with_tags(source), target) for source, target in plain]
    return {"test" if test else "dev": track.test if test else track.dev, "coded": coded, "tagged": tagged}


def with_tags(source: str) -> str:
    """A pair of tags around one to three words, picked at random."""
    chance, words = random.Random(source), source.split()
    start = chance.randrange(len(words))
    end = start + chance.randint(1, 3)
    return " ".join([*words[:start], f"<g1>{' '.join(words[start:end])}</g1>", *words[end:]])


def released(arguments: argparse.Namespace, folder: Path, seed: int | None, sources: list[str]) -> Outputs:
    size = [f"--rows={arguments.rows}" if arguments.rows else f"--words={arguments.words}"]
    command = [arguments.released, "-m", "benchmarks.codes_released", arguments.track, *size, f"--model={folder}"]
    command += [] if seed is None else [f"--seed={seed}"]
    return json.loads(subprocess.check_output(command, input=json.dumps(sources), text=True))


def protected(track: Track, folder: Path, seed: int | None, sources: list[str]) -> Outputs:
    outputs = translate_outputs(load(track.spec(tuned(track, folder, seed))), sources, DecodeSettings())
    return {"protected": [output.text for output in outputs], "placed": [len(output.placed) for output in outputs]}


def exported(folder: Path, sources: list[str]) -> Outputs:
    """Raw text through plain transformers, as a model card shows it."""
    tokenizer, model = AutoTokenizer.from_pretrained(folder), AutoModelForSeq2SeqLM.from_pretrained(folder)
    order, texts = sorted(set(sources), key=len), {}
    for start in range(0, len(order), 25):
        batch = order[start : start + 25]
        inputs = tokenizer([PROMPT + source for source in batch], return_tensors="pt", padding=True)
        with torch.inference_mode():
            tokens = model.generate(**inputs, max_new_tokens=3 * inputs.input_ids.shape[1])
        texts.update(zip(batch, tokenizer.batch_decode(tokens, skip_special_tokens=True), strict=True))
    return {"plain transformers": [texts[source] for source in sources]}


def measure(pairs: list[Pair], texts: list[str], placed: list[int] | None) -> dict[str, Any]:
    untagged = [text.replace("<g1>", "").replace("</g1>", "") for text in texts]
    row = {
        "pairs": len(pairs),
        "chrf": round(score_outputs(untagged, [target for _, target in pairs], "chrf++").chrf, 2),
        "broken": sum(bool(placeholder_problem(source, text)) for (source, _), text in zip(pairs, texts, strict=True)),
        "codes": sum(len(protected_codes(source)) for source, _ in pairs),
    }
    return row if placed is None else row | {"placed": sum(placed)}


def run(
    arguments: argparse.Namespace,
    model: str,
    seed: int | None,
    name: str,
    decode: Callable[[list[str]], Outputs],
    sets: dict[str, list[Pair]],
) -> None:
    kept = arguments.work / f"{model}-{seed}-{name}-{'test' if arguments.test else 'develop'}.json"
    if not kept.exists():
        kept.write_text(json.dumps(decode([source for pairs in sets.values() for source, _ in pairs])))
    outputs = json.loads(kept.read_text())
    placed = outputs.pop("placed", None)
    for decoding, texts in outputs.items():
        key = {"track": arguments.track.name, "model": model, "seed": seed, "decoding": decoding}
        row, start = dict(key), 0
        for part, pairs in sets.items():
            own = slice(start, start := start + len(pairs))
            row[part] = measure(pairs, texts[own], placed and placed[own])
        if arguments.test and not recorded("codes", **key):
            record("codes", row)
        else:
            print(json.dumps(row), flush=True)


def main() -> None:
    parser = track_arguments(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the models and their outputs")
    parser.add_argument("--released", type=Path, required=True, help="the Python of a checkout of commit 769c956")
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--test", action="store_true", help="score test, and record the results")
    arguments = parser.parse_args()
    track = read_track(arguments)
    sets = sets_of(track, arguments.test)
    arguments.work.mkdir(parents=True, exist_ok=True)
    for seed in arguments.seeds:
        old, new = (arguments.work / f"{arm}-{seed}" for arm in ("released", "current"))
        run(arguments, "released", seed, "raw", partial(released, arguments, old, seed), sets)
        run(arguments, "current", seed, "protected", partial(protected, track, new, seed), sets)
        run(arguments, "current", seed, "exported", partial(exported, new), {"coded": sets["coded"]})
        run(arguments, "released", seed, "protected", partial(protected, track, old, seed), sets)
    run(arguments, "untrained", None, "raw", partial(released, arguments, arguments.work, None), sets)
    run(arguments, "untrained", None, "protected", partial(protected, track, arguments.work, None), sets)


if __name__ == "__main__":
    main()
