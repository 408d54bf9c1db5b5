"""A training pair in the form that a model sees when it translates: passages, with stand-ins."""

from collections.abc import Sequence

from .order import is_complete
from .template import template_of


def masked_pairs(source: str, target: str, patterns: Sequence[str] = ()) -> list[tuple[str, str]]:
    """Empty for a pair that is plain text, and for one whose two sides differ in their lines or codes."""
    said = template_of(source, patterns)
    if len(said.passages) < 2 and not said.codes:
        return []
    written = template_of(target, patterns)
    if len(said.passages) != len(written.passages):
        return []
    pairs = []
    for passage, translation in zip(said.passages, written.passages, strict=True):
        marked = passage.read_raw(translation.raw)
        if len(translation.slots) > len(passage.slots) or not is_complete(passage, marked):
            return []
        pairs.append((passage.masked, passage.write(marked)))
    return pairs
