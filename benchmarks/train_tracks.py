"""The data and arguments that the training benchmarks share."""

import argparse
import json
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

from riffle.training.models.spec import ModelSpec
from riffle.training.results import Pair, TrainRequest
from riffle.training.settings import TrainSettings

MODEL = "google-t5/t5-small"


@dataclass(frozen=True)
class Track:
    name: str
    train: list[Pair]
    unused: list[Pair]
    """The rest of the pool."""
    dev: list[Pair]
    test: list[Pair]

    def spec(self, location: Path | str = MODEL) -> ModelSpec:
        return ModelSpec(str(location), "en", self.name.rsplit("-", 1)[1])

    def request(self, out: Path, seed: int = 0, **settings: Any) -> TrainRequest:
        data: dict[str, Any] = {"base": self.spec(), "champion": self.spec(), "new": self.train, "dev": self.dev}
        return TrainRequest(**data, out=out, seed=seed, settings=TrainSettings(**settings))


def track_arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("track", type=Path, help="a folder named like ui-de, with pool.jsonl, dev.jsonl and test.jsonl")
    size = parser.add_mutually_exclusive_group(required=True)
    size.add_argument("--rows", type=int, help="train on the pool's first rows")
    size.add_argument("--words", type=int, help="train on the pool's first words")
    return parser


def read_track(arguments: argparse.Namespace) -> Track:
    def read(part: str) -> list[Pair]:
        with (arguments.track / f"{part}.jsonl").open(encoding="utf-8") as lines:
            return [(row["source"], row["target"]) for row in map(json.loads, lines)]

    pool = read("pool")
    words = accumulate(len(source.split()) for source, _ in pool)
    rows = arguments.rows or sum(total <= arguments.words for total in words)
    return Track(arguments.track.name, pool[:rows], pool[rows:], read("dev"), read("test"))
