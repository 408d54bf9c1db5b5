"""What a competent engineer does without Riffle: one plain fine-tune of T5, with its rate and epochs tuned on dev.

This uses torch, transformers and sacreBLEU alone, and nothing of Riffle's.

    python -m benchmarks.baseline CORPORA medical-fr --words 1100 --work /tmp/baseline
"""

import argparse
import hashlib
import json
import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import torch
from sacrebleu import CHRF
from transformers import AutoModelForSeq2SeqLM, AutoTokenizer, get_linear_schedule_with_warmup

MODEL = "google-t5/t5-small"
LANGUAGES = {"de": "German", "fr": "French", "af": "Afrikaans"}
BATCH_SIZE = 8
FIRST_RATE, FIRST_EPOCHS, MOST_EPOCHS = 1e-3, 10, 40
RESULTS = Path(__file__).parent / "results"

Pair = tuple[str, str]


@dataclass(frozen=True)
class Track:
    name: str
    train: list[Pair]
    dev: list[Pair]
    test: list[Pair]

    @property
    def language(self) -> str:
        return self.name.rsplit("-", 1)[1]


def read_track(corpora: Path, name: str, *, rows: int | None = None, words: int | None = None) -> Track:
    """A track whose training pairs are the first `rows` of its pool, or as many as fit in `words`."""

    def read(part: str) -> list[Pair]:
        with (corpora / "tracks" / name / f"{part}.jsonl").open(encoding="utf-8") as lines:
            return [(row["source"], row["target"]) for row in map(json.loads, lines)]

    pool = read("pool")[:rows]
    if words is not None:
        pool = pool[: sum(total <= words for total in accumulate(len(source.split()) for source, _ in pool))]
    return Track(name, pool, read("dev"), read("test"))


def record(name: str, row: dict[str, Any]) -> None:
    """Print a result and add it to results/NAME.jsonl."""
    line = json.dumps(row)
    print(line, flush=True)
    with (RESULTS / f"{name}.jsonl").open("a", encoding="utf-8") as file:
        print(line, file=file)


class Baseline:
    """Plain runs on one track. Models and dev scores are kept under `work`, so an interrupted search resumes."""

    def __init__(self, track: Track, work: Path) -> None:
        self.track = track
        self.work = work / f"{track.name}-{hashlib.sha256(repr((track.train, track.dev)).encode()).hexdigest()[:10]}"
        self.tokenizer: Any = AutoTokenizer.from_pretrained(MODEL)
        self.prefix = f"translate English to {LANGUAGES[track.language]}: "

    def tune(self) -> tuple[float, int, list[dict[str, float]]]:
        """Climb on dev by factors of two, in the rate and then in the epochs. Also returns all that was tried."""
        tried: dict[tuple[float, int], float] = {}

        def score(point: tuple[float, int]) -> float:
            tried[point] = self.dev_chrf(*point, seed=0)
            return tried[point]

        best = (FIRST_RATE, FIRST_EPOCHS)
        for moves in ([(2, 1), (0.5, 1)], [(1, 2), (1, 0.5)]):
            for rate_factor, epochs_factor in moves:
                while 1 <= (step := (best[0] * rate_factor, int(best[1] * epochs_factor)))[1] <= MOST_EPOCHS:
                    if score(best) >= score(step):
                        break
                    best = step
        return *best, [{"learning_rate": r, "epochs": e, "dev_chrf": round(s, 2)} for (r, e), s in tried.items()]

    def dev_chrf(self, rate: float, epochs: int, seed: int) -> float:
        folder = self._folder(rate, epochs, seed)
        if not (folder / "dev_chrf").exists():
            model = self._fine_tune(rate, epochs, seed)
            model.save_pretrained(folder)
            (folder / "dev_chrf").write_text(str(self._chrf(model, self.track.dev)))
        return float((folder / "dev_chrf").read_text())

    def test_chrf(self, rate: float, epochs: int, seed: int) -> float:
        self.dev_chrf(rate, epochs, seed)
        return self._chrf(AutoModelForSeq2SeqLM.from_pretrained(self._folder(rate, epochs, seed)), self.track.test)

    def _folder(self, rate: float, epochs: int, seed: int) -> Path:
        return self.work / f"rate{rate:g}-epochs{epochs}-seed{seed}"

    def _fine_tune(self, rate: float, epochs: int, seed: int) -> Any:
        """The defaults of transformers' Trainer: AdamW, a rate that falls to zero, gradients clipped at 1."""
        torch.manual_seed(seed)
        order, pairs = random.Random(seed), list(self.track.train)
        model: Any = AutoModelForSeq2SeqLM.from_pretrained(MODEL).train()
        optimizer = torch.optim.AdamW(model.parameters(), lr=rate, weight_decay=0, fused=True)
        starts = range(0, len(pairs), BATCH_SIZE)
        decay = get_linear_schedule_with_warmup(optimizer, 0, epochs * len(starts))
        for _ in range(epochs):
            order.shuffle(pairs)
            for start in starts:
                sources, targets = zip(*pairs[start : start + BATCH_SIZE], strict=True)
                batch = self._encode(sources, text_target=list(targets))
                batch["labels"][batch["labels"] == self.tokenizer.pad_token_id] = -100
                with torch.autocast("cpu", torch.bfloat16, enabled=torch.cpu._is_avx512_bf16_supported()):
                    loss = model(**batch, use_cache=False).loss
                loss.backward()
                torch.nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimizer.step()
                decay.step()
                optimizer.zero_grad()
        return model.eval()

    def _encode(self, sources: Sequence[str], **more: Any) -> Any:
        return self.tokenizer([self.prefix + source for source in sources], padding=True, return_tensors="pt", **more)

    def _chrf(self, model: Any, pairs: Sequence[Pair]) -> float:
        sources, references = zip(*sorted(pairs, key=lambda pair: len(pair[0])), strict=True)
        outputs: list[str] = []
        for start in range(0, len(sources), 32):
            batch = self._encode(sources[start : start + 32])
            tokens = model.generate(**batch, num_beams=1, max_new_tokens=2 * batch["input_ids"].shape[1] + 10)
            outputs += self.tokenizer.batch_decode(tokens, skip_special_tokens=True)
        return CHRF(word_order=2).corpus_score(outputs, [references]).score


def track_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("track")
    size = parser.add_mutually_exclusive_group(required=True)
    size.add_argument("--rows", type=int, help="train on the pool's first rows")
    size.add_argument("--words", type=int, help="train on the pool's first words")
    return parser


def main() -> None:
    parser = track_arguments(__doc__)
    parser.add_argument("--work", type=Path, required=True, help="a folder for the models")
    parser.add_argument("--seeds", type=int, default=2)
    arguments = parser.parse_args()
    track = read_track(arguments.corpora, arguments.track, rows=arguments.rows, words=arguments.words)
    baseline = Baseline(track, arguments.work)
    rate, epochs, tried = baseline.tune()
    for seed in range(arguments.seeds):
        row = {"track": track.name, "pairs": len(track.train), "seed": seed, "learning_rate": rate, "epochs": epochs}
        scores = {"dev_chrf": baseline.dev_chrf(rate, epochs, seed), "test_chrf": baseline.test_chrf(rate, epochs, seed)}
        record("baseline", row | {name: round(score, 2) for name, score in scores.items()} | {"tried": tried})


if __name__ == "__main__":
    main()
