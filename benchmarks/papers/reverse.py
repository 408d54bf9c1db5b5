"""What back-translation needs on ui-de: German text with no English in the pool, and a German-to-English t5-small.

python -m benchmarks.papers.reverse CORPORA/tracks/ui-de CORPORA/tatoeba OUT
"""

import json
import random
import sys
from pathlib import Path

from benchmarks.saving.plain import MODEL, read_part
from riffle.server import lab

MONOLINGUAL, TRAINING_PAIRS, DEV_PAIRS = 1000, 6000, 100
ONE_PASS = {"shuffles": 1, "epochs": 1, "learning_rate": 2e-3, "batch_size": 24}


def main(track: Path, tatoeba: Path, out: Path) -> None:
    pool = read_part(track, "pool")
    (out / "monolingual.txt").write_text("".join(f"{target}\n" for _, target in pool[:MONOLINGUAL]), "utf-8")
    rows = (json.dumps({"source": source, "target": target}) + "\n" for source, target in pool[MONOLINGUAL:])
    (out / "pool.jsonl").write_text("".join(rows), "utf-8")
    sides = ((tatoeba / f"all.{language}").read_text("utf-8").splitlines() for language in ("de", "en"))
    pairs = random.Random(0).sample(list(dict(zip(*sides, strict=True)).items()), TRAINING_PAIRS + DEV_PAIRS)
    data = {
        "labeled": pairs[DEV_PAIRS:],
        "dev": pairs[:DEV_PAIRS],
        "test": [pair[::-1] for pair in read_part(track, "dev")],
    }
    model = lab.train(**data, out=out / "reverse", model=MODEL, source_lang="de", target_lang="en", settings=ONE_PASS)
    print({"Tatoeba before": model.result["base_dev_chrf"], "after": model.dev_chrf, "ui-de": model.test_chrf})


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
