"""Warns of a file whose two columns are swapped, the same, or out of step."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from statistics import fmean, median

from ...text import normalize
from ..folding import fold, length, words
from .scripts import base_language, count_letters

Pair = tuple[str, str]

SAMPLE = 2000
_RUN = 40
_FEWEST_TO_ALIGN = 8
_SHIFTS = (1, -1, 2, -2, 3, -3)
# Only a sentence's start is read, so that a sample's cost has a bound.
_MOST_CHARACTERS = 1000
# Frequent in English and rare elsewhere, which rules out "a", "in", "is", "to" and "was".
_ENGLISH = re.compile(
    r"\b(?:the|and|you|your|that|this|with|from|are|have|not|it|they|she|what|which|there|were|would|can't|don't)\b"
)


def column_warnings(
    pairs: Iterable[Pair], source_lang: str, target_lang: str, known_sources: Iterable[str] = ()
) -> list[str]:
    """`pairs` are in the file's order. `known_sources` are texts that the project has in its source language.

    A sequence is sampled in runs from start to end; of any other iterable, only the start is read.
    """
    runs = _sample(pairs)
    sample = [pair for _, run in runs for pair in run]
    if not sample:
        return []
    warnings = []
    if base_language(source_lang) != base_language(target_lang):
        if len(sample) >= 3 and sum(source == target for source, target in sample) > 0.8 * len(sample):
            return ["Nearly every target is a copy of its source. Check that the target column holds translations."]
        if reason := _swap_reason(sample, source_lang, target_lang, known_sources):
            warnings.append(
                f"The columns look swapped: {reason}. Give the files in the other order, "
                "or name the columns with --source-column and --target-column."
            )
    astray = [start for start, run in runs if _is_out_of_step(run)]
    # One odd run in a long file is no evidence, unless it is the last: a slip lasts to the end.
    if astray and (len(astray) >= max(2, len(runs) / 10) or astray[-1] == runs[-1][0]):
        where = f"from about pair {astray[0] + 1:,}" if astray[0] else "from the start"
        warnings.append(
            f"The columns look misaligned {where}: sources and targets do not match in length, numbers and "
            "punctuation. Look for a missing or extra line, or a column that was sorted alone."
        )
    return warnings


def _sample(pairs: Iterable[Pair]) -> list[tuple[int, list[Pair]]]:
    if not isinstance(pairs, Sequence):
        pairs = list(islice(pairs, SAMPLE))
    count = max(1, min(len(pairs), SAMPLE) // _RUN)
    if len(pairs) <= SAMPLE:
        spans = [(len(pairs) * i // count, len(pairs) * (i + 1) // count) for i in range(count)]
    else:
        spans = [(start, start + _RUN) for start in ((len(pairs) - _RUN) * i // (count - 1) for i in range(count))]
    return [(start, [(_head(s), _head(t)) for s, t in pairs[start:end] if s and t]) for start, end in spans]


def _head(text: str) -> str:
    return normalize(text[:_MOST_CHARACTERS])


def _swap_reason(sample: list[Pair], source_lang: str, target_lang: str, known_sources: Iterable[str]) -> str | None:
    sources, targets = (" ".join(column) for column in zip(*sample, strict=True))
    for language, own, other in ((source_lang, sources, targets), (target_lang, targets, sources)):
        if _script_share(own, language) < 0.3 and _script_share(other, language) > 0.7:
            return f"the script of {language} is in the other column"
        if base_language(language) == "en" and _english(other) >= 3 + 3 * _english(own):
            return "the English is in the other column"
    known = [_head(text) for text in islice(known_sources, SAMPLE)]
    vocabulary = {word for text in known for word in words(fold(text)) if word.isalpha()}
    in_sources, in_targets = (Counter(word in vocabulary for word in words(fold(text))) for text in (sources, targets))
    if in_targets[True] >= max(3 + 2 * in_sources[True], 0.3 * in_targets.total()):
        return "the targets read like this project's sources, and the sources do not"
    return None


def _script_share(text: str, language: str) -> float:
    own, foreign = count_letters(text, language)
    return own / (own + foreign) if own + foreign else 0.5


def _english(text: str) -> int:
    return len(_ENGLISH.findall(text.lower()))


def _is_out_of_step(run: list[Pair]) -> bool:
    """Compare how well the rows fit as they stand with how well they fit when one column is moved."""
    if len(run) < _FEWEST_TO_ALIGN:
        return False
    sources, targets = ([_outline(text) for text in column] for column in zip(*run, strict=True))
    usual = median(t[0] for t in targets) - median(s[0] for s in sources)

    def misfit(shift: int) -> float:
        moved = targets[shift:] + targets[:shift]
        return fmean(
            min(abs(t[0] - s[0] - usual), 1.0) + 0.3 * (s[1] != t[1]) + 0.3 * (s[2] != t[2])
            for s, t in zip(sources, moved, strict=True)
        )

    standing, shifted = misfit(0), [misfit(shift) for shift in _SHIFTS]
    if standing < 0.12:
        return False
    # A word list fits no better than chance even when it is right.
    has_sentences = median(s[0] for s in sources) > math.log(30)
    by_chance = has_sentences and len(run) >= 20 and standing > max(0.25, 0.85 * fmean(shifted))
    return by_chance or min(shifted) < 0.6 * standing


def _outline(text: str) -> tuple[float, frozenset[str], bool]:
    """What translation leaves alone: roughly the length, the digits and code marks, and being a question."""
    marks = frozenset(str(int(c)) if c.isdecimal() else c for c in re.findall(r"[\d{<]|%(?=\w)", text))
    return math.log(length(text) + 10), marks, text.endswith(("?", "？", "؟", ";", "\u037e"))
