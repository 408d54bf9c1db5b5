"""A manifest lists a split's pairs in order, each by a short hash, so that the text itself need not be copied."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from benchmarks.tracks.sources import Pair

FOLDER = Path(__file__).parent / "hashes"
SPLITS = ("pool", "dev", "test")


def hash_of(*pairs: Pair) -> str:
    """The first 12 digits of the SHA-256 of each source, a tab, its target and a newline, with spaces folded."""
    lines = ("\t".join(" ".join(side.split()) for side in pair) + "\n" for pair in pairs)
    return hashlib.sha256("".join(lines).encode()).hexdigest()[:12]


def listed(name: str) -> list[str]:
    return (FOLDER / f"{name}.txt").read_text(encoding="ascii").split()


def write_track(name: str, published: Iterable[Pair], corpora: Path) -> None:
    """All three splits, or none."""
    by_hash = {hash_of(pair): pair for pair in published}
    splits = {split: listed(f"{name}.{split}") for split in SPLITS}
    if missing := [each for hashes in splits.values() for each in hashes if each not in by_hash]:
        raise SystemExit(f"The source of {name} lacks {len(missing):,} of its pairs, such as {missing[0]}.")
    (folder := corpora / "tracks" / name).mkdir(parents=True, exist_ok=True)
    for split, hashes in splits.items():
        rows = (dict(zip(("source", "target"), by_hash[each], strict=True)) for each in hashes)
        text = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)
        (folder / f"{split}.jsonl").write_text(text, encoding="utf-8", newline="\n")


def write_whole(name: str, published: list[Pair], corpora: Path) -> None:
    """Its manifest is one hash of all its pairs."""
    if [hash_of(*published)] != listed(name):
        raise SystemExit(f"The source of {name} is not the text that was measured.")
    (folder := corpora / name).mkdir(parents=True, exist_ok=True)
    for language, lines in zip(("en", "de"), zip(*published, strict=True), strict=True):
        (folder / f"all.{language}").write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
