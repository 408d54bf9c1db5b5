"""Paragraphs into sentences, and their translations back into paragraphs."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from .options import ReadOptions
from .records import Unit
from .scripts import script_of
from .sentence_ends import sentence_ends

CLOSING_TAG = re.compile(r"</(\w+)>")
TAG = re.compile(r"<(/?)(\w+)(?:\s[^<>]*)?(?<!/)>")
NO_SPACE_BETWEEN_SENTENCES = frozenset({"Hans", "Hant", "Hani", "Jpan", "Hira", "Kana", "Hrkt"})


def pieces(unit: Unit, options: ReadOptions) -> Iterator[tuple[int, int, Unit]]:
    """The units to translate, each with where its text starts and ends in `unit.source`, outer spaces aside."""
    text = unit.source
    # A translated paragraph stays whole, since its sentences need not pair up with the translation's.
    if not options.split_sentences or unit.target or unit.unfinished:
        yield len(text) - len(text.lstrip()), len(text.rstrip()), unit
        return
    for start, end in sentence_spans(text, options.source_lang):
        yield start, end, replace(unit, source=text[start:end])


def sentence_spans(text: str, language: str | None) -> list[tuple[int, int]]:
    """Where each sentence starts and ends. Only whitespace lies outside them.

    No sentence ends between a pair of tags, which a translator must see together.
    """
    paired = set(CLOSING_TAG.findall(text))
    spans, start, previous, depth = [], 0, 0, 0
    for end in sentence_ends(text, language):
        if paired:
            depth += sum(-1 if slash else 1 for slash, name in TAG.findall(text, previous, end) if name in paired)
        previous = end
        if depth <= 0 or end == len(text):
            sentence = text[start:end]
            if sentence.strip():
                spans.append((end - len(sentence.lstrip()), start + len(sentence.rstrip())))
            start = end
    return spans


def join_sentences(
    source: str, spans: Sequence[tuple[int, int]], translations: Sequence[str], target_lang: str | None
) -> str:
    """The source with a translation in the place of each span, spaced as the target language is."""
    texts, position, before = [], 0, ""
    for (start, end), translation in zip(spans, translations, strict=True):
        gap, text = source[position:start], translation.strip()
        texts += [space_between(before, gap, text, target_lang) if texts else gap, text]
        position, before = end, text
    return "".join(texts) + source[position:]


def space_between(before: str, gap: str, after: str, target_lang: str | None) -> str:
    """What parts two translated sentences whose sources were parted by `gap`. Line breaks and tabs stay."""
    if gap.strip(" \u00a0\u3000"):
        return gap
    if script_of(target_lang) in NO_SPACE_BETWEEN_SENTENCES and not (before[-1:] + after[:1]).isascii():
        return ""
    return gap.replace("\u3000", " ") or " "
