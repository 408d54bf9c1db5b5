"""Detects a collapsed model: one whose outputs are mostly empty, loop or copy the source."""

import zlib
from collections.abc import Callable, Sequence

from ..results import Pair

SHARE = 0.5
"""A model has collapsed when this share of its outputs has a fault that the references don't have."""


def collapse_of(outputs: Sequence[str], pairs: Sequence[Pair]) -> str | None:
    """What is wrong with most of these translations, or None."""
    faults: dict[str, Callable[[str, str], bool]] = {"are empty": _empty, "loop": _loops, "copy the source": _copies}
    found = {
        name: {
            index
            for index, (output, (source, reference)) in enumerate(zip(outputs, pairs, strict=True))
            if has_fault(output, source) and not has_fault(reference, source)
        }
        for name, has_fault in faults.items()
    }
    if len(set().union(*found.values())) < SHARE * len(pairs):
        return None
    faults_found = ", ".join(f"{len(indices)} {name}" for name, indices in found.items() if indices)
    return f"of {len(pairs)} dev outputs, {faults_found}"


def _empty(text: str, source: str) -> bool:
    return not any(character.isalnum() for character in text)


def _copies(text: str, source: str) -> bool:
    return text.casefold().split() == source.casefold().split()


def _loops(text: str, source: str) -> bool:
    """A loop compresses far better than a sentence, in any script. UTF-32 would pad, so characters are renumbered."""
    numbers = {character: index % 256 for index, character in enumerate(dict.fromkeys(text))}
    packed = zlib.compress(bytes(numbers[character] for character in text), wbits=-15)
    return len(text) > 2.4 * len(packed)
