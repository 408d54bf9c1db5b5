"""Finds the translation in a language model's reply, or says why there is none."""

import re
from typing import Literal, NamedTuple

from .chat import Reply
from .prompts import JOINER, Wording

Fault = Literal["refused", "empty", "cut off", "chatty", "rambling", "too long"]

PROBLEMS: dict[Fault, str] = {
    "refused": "The language model refused to translate it.",
    "empty": "The language model's reply was empty.",
    "cut off": "The language model's reply was cut off.",
    "chatty": "The language model added remarks, so only its first line was kept.",
    "rambling": "The language model's reply was far too long to be a translation.",
    "too long": "It is too long for the language model.",
}

_THOUGHTS = re.compile(r"(?s)\A(?:.*?</think>|\s*<think>.*)")
_FENCE = re.compile(r"```\w*")
_PREAMBLE = re.compile(r"(?i)\A[^:]{0,100}?\b(?:translat\w+|here(?:'s| is| you go))\b[^:]{0,100}:\**\s*")
_GREETING = re.compile(r"(?i)(?:sure|certainly|of course|okay)\b[^.!:]{0,20}[.!]?")
_REFUSAL = re.compile(
    r"(?i)\bas an ai\b|\bI(?: can(?:no|['’])t| won['’]t|(?:['’]m| am) (?:not |un)able to)"
    r" (?:\w+ ){0,2}?(?:assist|help|translate|comply|fulfil|provide|do that)"
)
_WRAPPERS = (('"', '"'), ("“", "”"), ("„", "“"), ("«", "»"), ("**", "**"), ("`", "`"))
_QUOTES = "\"'“”„‘’«»‹›「」『』*`"
_MOST_GROWTH, _SLACK = 4, 60
"""A translation has at most this many bytes for each of its source's, plus the slack."""


class Reading(NamedTuple):
    text: str
    """With a fault, what is still worth showing."""
    fault: Fault | None = None


def read_reply(reply: Reply, source: str, wording: Wording) -> Reading:
    """`source` is one line, so its translation is one too."""
    if reply.ending in ("refused", "too long"):
        return Reading("", reply.ending)
    lines = _lines(reply.text, source, wording)
    if not lines:
        return Reading("", "cut off" if reply.ending == "cut off" else "empty")
    text = _unwrapped(lines[0], source)
    if _REFUSAL.search(text) and not _REFUSAL.search(source):
        # In English it may be the very translation, so a person decides.
        return Reading(text if wording.target.startswith("English") else "", "refused")
    if len(text.encode()) > _MOST_GROWTH * len(source.encode()) + _SLACK:
        return Reading("", "rambling")
    return Reading(text, "chatty" if len(lines) > 1 else "cut off" if reply.ending == "cut off" else None)


def _lines(text: str, source: str, wording: Wording) -> list[str]:
    """Without a model's thoughts, and without what it puts before a translation."""
    text = _THOUGHTS.sub("", text)
    text = text if JOINER in source else text.replace(JOINER, "")
    lines = [line.strip() for line in text.splitlines() if line.strip() and not _FENCE.fullmatch(line.strip())]
    while len(lines) > 1 and (_GREETING.fullmatch(lines[0]) or lines[0].startswith(f"{wording.source}:")):
        del lines[0]
    # A colon that the source has too belongs to the translation.
    if lines and lines[0].count(":") > source.count(":") + source.count("："):
        first = re.sub(rf"\A\**{re.escape(wording.target)}\**:\**\s*", "", lines[0])
        first = _PREAMBLE.sub("", first) if first == lines[0] else first
        lines[0] = "" if len(lines) > 1 and first.endswith(":") else first
    elif len(lines) > 1 and _PREAMBLE.fullmatch(lines[0]) and not _PREAMBLE.match(source):
        del lines[0]
    return list(filter(None, lines))


def _unwrapped(text: str, source: str) -> str:
    if not any(mark in _QUOTES for mark in source[:1] + source[-1:]):
        for opening, closing in _WRAPPERS:
            inner = text.removeprefix(opening).removesuffix(closing)
            if inner and text == f"{opening}{inner}{closing}" and closing not in inner:
                return inner.strip()
    return text
