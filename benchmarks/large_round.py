"""Peak memory and CPU time of a round on random weights of M2M100-418M's size, on a CPU.

python -m benchmarks.large_round CORPORA/tracks/ui-de --work DIR

Random weights never end a sentence, so every output runs to its length cap. That is the worst case for memory.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.recording import record

SIZES = {"vocab_size": 128_112, "d_model": 1024, "max_position_embeddings": 1024, "scale_embedding": True} | {
    f"{side}_{name}": size
    for side in ("encoder", "decoder")
    for name, size in (("layers", 12), ("attention_heads", 16), ("ffn_dim", 4096))
}
PIECES = 4000
# The outputs are nonsense, so without these two no shuffle would be kept, and no soup would be made or saved.
KEEP_EVERY_SHUFFLE = ("--set", "check_collapse=false", "--set", "always_promote=true")


def make_model(track: Path, folder: Path) -> None:
    """Its tokenizer is learned from the pool, so that sentences have about as many tokens as with the real one."""
    import sentencepiece
    import transformers

    from riffle.training.models.language_codes import M2M100

    rows = map(json.loads, (track / "pool.jsonl").read_text(encoding="utf-8").splitlines())
    texts = (row[side] for row in rows for side in ("source", "target"))
    with TemporaryDirectory() as parts:
        splitter, listing = Path(parts, "pieces.model"), Path(parts, "vocab.json")
        options = {"model_type": "bpe", "vocab_size": PIECES, "character_coverage": 1.0, "minloglevel": 2}
        sentencepiece.SentencePieceTrainer.train(sentence_iterator=texts, model_prefix=f"{parts}/pieces", **options)
        pieces = sentencepiece.SentencePieceProcessor(model_file=str(splitter)).id_to_piece(list(range(3, PIECES)))
        tokens = ["<s>", "<pad>", "</s>", "<unk>", *pieces]
        listing.write_text(json.dumps({token: index for index, token in enumerate(tokens)}), encoding="utf-8")
        languages = [f"__{code}__" for code in M2M100.split()]
        tokenizer = transformers.M2M100Tokenizer(str(listing), str(splitter), additional_special_tokens=languages)
        tokenizer.save_pretrained(folder)
    transformers.set_seed(0)
    transformers.M2M100ForConditionalGeneration(transformers.M2M100Config(**SIZES)).save_pretrained(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("track", type=Path)
    parser.add_argument("--work", type=Path, required=True, help="a folder with 15 GB free")
    sizes = {"pool-size": 100, "count": 24, "dev-size": 4, "test-size": 4}
    for name, default in (sizes | {"epochs": 1}).items():
        parser.add_argument(f"--{name}", dest=name, type=int, default=default)
    given = vars(parser.parse_args())
    track, model = given["track"], given["work"] / "model"
    if not (model / "model.safetensors").exists():
        with ProcessPoolExecutor(1, get_context("spawn")) as child:
            child.submit(make_model, track, model).result()
    command = [sys.executable, "-m", "riffle.server", "simulate", track / "pool.jsonl", "--model", model]
    command += ["--dev", track / "dev.jsonl", "--test", track / "test.jsonl", "--rounds", "1", *KEEP_EVERY_SHUFFLE]
    command += ["--source-lang", "en", "--target-lang", "de", "--strategy", "token-entropy"]
    command += [f"--{name}={given[name]}" for name in sizes] + ["--set", f"epochs={given['epochs']}"]
    with TemporaryDirectory(dir=given["work"]) as out:
        started = time.monotonic()
        process = subprocess.Popen([*command, "--out", f"{out}/run"], env=os.environ | {"RIFFLE_DEVICE": "cpu"})
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit("The round failed.")
    row = {name: given[name] for name in (*sizes, "epochs")} | {"threads": os.environ.get("OMP_NUM_THREADS", "all")}
    record("large_round", row | _measures(usage) | {"wall_s": round(time.monotonic() - started)})


def _measures(usage: resource.struct_rusage) -> dict[str, int]:
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return {"peak_mb": peak // 10**6, "cpu_s": round(usage.ru_utime + usage.ru_stime)}


if __name__ == "__main__":
    main()
