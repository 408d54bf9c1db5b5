"""Seeded damage to the files of apps, under the fuzzer's rules: a clear error, or a delivery that reads back."""

import random
import re
from pathlib import Path

import pytest

from benchmarks.fuzzing.files import read_and_deliver

CASES = sorted((Path(__file__).parents[2] / "cases/apps").iterdir())


def mutated(text, chance):
    """With a few of its lines or of its words and signs dropped, repeated or moved."""
    pieces = text.splitlines(keepends=True) if chance.random() < 0.4 else re.findall(r"\w+|\W", text)
    for _ in range(chance.randint(0, 3)):
        at = chance.randrange(len(pieces))
        pieces[at : at + chance.randint(0, 3)] = chance.choices(pieces, k=chance.randint(0, 1)) or [""]
    return "".join(pieces).encode()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.suffix)
def test_a_damaged_pair_of_files_is_refused_or_delivered_whole(tmp_path, case):
    source, chance = case.read_text("utf-8"), random.Random(0)
    target = source.replace("\nen:", "\nru:").replace('"en"', '"ru"')
    for number in range(60):
        read_and_deliver(tmp_path / case.name, mutated(source, chance), mutated(target, chance) if number % 3 else None)
