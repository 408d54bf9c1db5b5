"""Token entropy over a pool with t5-small: Riffle beside `generate` and CTranslate2, each as a whole process.

    python -m benchmarks.scoring flores200/devtest.en --work /tmp/scoring

Each contender's outputs stay in the work folder, so `--only` can repeat one and still compare it with the others.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np

from benchmarks.scoring_peers import CONTENDERS, MODEL

RESULTS = Path(__file__).parent / "results" / "scoring.json"
TOP = 100


def convert(work: Path) -> None:
    """In another process, because a child's peak memory starts at its parent's."""
    if not (work / "converted").exists():
        converter = [sys.executable, "-m", "ctranslate2.converters.transformers", "--model", MODEL]
        subprocess.run([*converter, "--output_dir", work / "converted", "--copy_files", "tokenizer.json"], check=True)


def run(name: str, pool: Path, work: Path, timed: bool) -> None:
    if name == "ctranslate2":
        convert(work)
    started = perf_counter()
    command = [sys.executable, "-m", "benchmarks.scoring_peers", name, pool, work]
    result = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    result["seconds"] = perf_counter() - started
    kept = {key: value for key, value in result.items() if timed or "seconds" not in key}
    (work / f"{name}.json").write_text(json.dumps(kept), encoding="utf-8")


def summary(result: dict[str, Any], plain: dict[str, Any] | None) -> dict[str, Any]:
    row = {key: round(result[key], 2) for key in ("seconds", "decode_seconds", "peak_gb") if key in result}
    if plain is None or plain is result:
        return row
    if "seconds" in result and "seconds" in plain:
        row["speedup"] = round(plain["seconds"] / result["seconds"], 2)
    row["same_drafts"] = sum(ours == theirs for ours, theirs in zip(result["drafts"], plain["drafts"], strict=True))
    if "entropy" in result:
        ours, theirs = np.array(result["entropy"]), np.array(plain["entropy"])
        row["same_top_100"] = len(np.intersect1d(np.argsort(-ours)[:TOP], np.argsort(-theirs)[:TOP]))
        row["largest_entropy_difference"] = float(f"{np.abs(ours - theirs).max():.2g}")
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("pool", type=Path, help="English sentences, one a line")
    parser.add_argument("--work", type=Path, required=True, help="a folder for this pool's outputs")
    parser.add_argument("--only", nargs="*", choices=CONTENDERS, default=list(CONTENDERS))
    parser.add_argument("--untimed", action="store_true", help="measure agreement alone, as on a busy machine")
    parser.add_argument("--out", type=Path, default=RESULTS)
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    for name in arguments.only:
        run(name, arguments.pool, arguments.work, not arguments.untimed)

    paths = {name: arguments.work / f"{name}.json" for name in CONTENDERS}
    results = {name: json.loads(path.read_text(encoding="utf-8")) for name, path in paths.items() if path.exists()}
    segments = len(arguments.pool.read_text(encoding="utf-8").splitlines())
    report = {"pool": arguments.pool.name, "segments": segments, "cores": os.cpu_count()}
    report |= {name: summary(result, results.get("generate")) for name, result in results.items()}
    print(text := json.dumps(report, indent=2))
    arguments.out.write_text(text + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
