"""Paragraphs into sentences."""

import re
from collections.abc import Iterator
from dataclasses import replace

import sentencex

from .languages import parse
from .options import ReadOptions
from .records import Unit

CLOSING_TAG = re.compile(r"</(\w+)>")
TAG = re.compile(r"<(/?)(\w+)(?:\s[^<>]*)?(?<!/)>")


def pieces(unit: Unit, options: ReadOptions) -> Iterator[tuple[int, int, Unit]]:
    """The units to translate, each with where its text starts and ends in `unit.source`, outer spaces aside."""
    text = unit.source
    # A translated paragraph stays whole, since its sentences need not pair up with the translation's.
    if not options.split_sentences or unit.target or unit.unfinished:
        yield len(text) - len(text.lstrip()), len(text.rstrip()), unit
        return
    start = 0
    for end in _sentence_ends(text, options.source_lang):
        sentence = text[start:end]
        if bare := sentence.strip():
            first = start + len(sentence) - len(sentence.lstrip())
            yield first, first + len(bare), replace(unit, source=bare)
        start = end


def _sentence_ends(text: str, tag: str | None) -> Iterator[int]:
    """No sentence ends between a pair of tags, which a translator must see together."""
    language = parse(tag or "en")
    code = (language and language.language) or "en"
    paired = set(CLOSING_TAG.findall(text))
    end = depth = 0
    for sentence in sentencex.segment(code, text):  # pyright: ignore[reportAttributeAccessIssue]
        if (start := text.find(sentence, end)) < 0:
            break
        end = start + len(sentence)
        if paired:
            depth += sum(-1 if slash else 1 for slash, name in TAG.findall(sentence) if name in paired)
        if depth <= 0:
            yield end
    yield len(text)
