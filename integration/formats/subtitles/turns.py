"""What one speaker says in one cue, and whether its sentence goes on in the next cue."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import dropwhile, pairwise

import regex

from ..documents.passages import Passage, has_letters
from ..documents.tokens import Token, pair_up
from ..sentences import sentence_spans
from .cues import Cue

DASHES = ("-", "‐", "–", "—", ">>")
ELLIPSES = ("...", "…")
# A dash, a sound in brackets, a song or a speaker's name in capitals.
NEW_TURN = regex.compile(r"[-‐–—](?!\d)|>>|[\[♪♫]|\p{Lu}[\p{Lu}\d .'-]{1,30}:")
CUT_OFF = regex.compile(r"(?:[\]♪♫—]|--|^\(.*\))$")
STOP = regex.compile(r"\p{Sentence_Terminal}")
UNSPACED = regex.compile(r"[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\uff01-\uff60]{2}")
LONGEST_PAUSE = 2.0
# Captions with no punctuation would otherwise be one sentence from start to end.
MOST_CUES = 8


@dataclass(slots=True, eq=False)
class Turn:
    cue: Cue
    before: list[Token]
    """The dash and the styling around all of it, which stay in the cue."""
    inside: list[Token]
    is_alone: bool
    """No other turn shares its cue."""

    @property
    def words(self) -> str:
        return "".join(token.text for token in self.inside if token.kind == "text")

    @property
    def speaker(self) -> str:
        return next((token.text for token in self.before if token.name == "v"), "")

    @property
    def has_dash(self) -> bool:
        return any(token.name == "dash" for token in self.before)


def turns_of(cue: Cue, tokens: list[Token]) -> list[Turn]:
    """A line break is a text token named `br`. A leading dash and an ellipsis are tokens of their own."""
    edges = [0, *_turn_starts(tokens), len(tokens)]
    stretches = [tokens[start:end] for start, end in pairwise(edges)]
    turns = []
    for stretch in stretches:
        first = next((token for token in stretch if token.kind == "text" and not token.is_blank), None)
        if first and first.text in DASHES and len(stretches) > 1:
            first.kind, first.name = "marker", "dash"
        pair_up(stretch := _as_one_line(stretch))
        if inside := (passage := Passage(stretch)).inside:
            turns.append(Turn(cue, passage.before, inside, len(stretches) == 1))
    return turns


def _turn_starts(tokens: Sequence[Token]) -> Iterator[int]:
    has_words = False
    for index, token in enumerate(tokens):
        if has_words and token.name == "br":
            line = "".join(each.text for each in tokens[index + 1 : index + 12] if each.kind == "text")
            is_start = bool(NEW_TURN.match(line.lstrip()))
        else:
            is_start = has_words and token.name == "v" and token.kind == "open"
        if is_start:
            yield index
        has_words = not is_start and (has_words or (token.kind == "text" and not token.is_blank))


def _as_one_line(tokens: list[Token]) -> list[Token]:
    """Without the tags that only close a style at the end of a line and open it again on the next."""
    kept: list[Token] = []
    opened: dict[str, str | None] = {}
    for token in tokens:
        if token.kind == "open":
            at = -2 if kept and kept[-1].kind == "text" and kept[-1].is_blank else -1
            last = kept[at] if len(kept) >= -at else token
            if (last.kind, last.name) == ("close", token.name) and opened.get(token.name) == token.markup:
                del kept[at]
                continue
            opened[token.name] = token.markup
        kept.append(token)
    for before, token, after in zip(kept, kept[1:], kept[2:], strict=False):
        if token.name == "br":
            token.text = space_at(before.text, after.text)
    return kept


def space_at(before: str, after: str) -> str:
    """What stands for the end of a line or a cue within a sentence."""
    return "" if UNSPACED.match(before[-1:] + after[:1]) else " "


def chains(turns: Sequence[Turn], language: str | None) -> Iterator[list[Turn]]:
    """The turns in groups that no sentence runs out of."""
    # Subtitles in Chinese and Japanese, and songs, often have no full stops. A missing one then says nothing.
    is_punctuated = 10 * sum(bool(STOP.search(turn.words[-2:])) for turn in turns) >= len(turns)
    chain, length = [], 0
    for turn in turns:
        if chain and length < MOST_CUES and _goes_on(chain[-1], turn, language, is_punctuated):
            _leave_ellipses(chain[-1], turn)
            length = 1 if len(sentence_spans(turn.words, language)) > 1 else length + 1
            chain.append(turn)
        else:
            yield from [chain] if chain else []
            chain, length = [turn], 1
    yield from [chain] if chain else []


def _goes_on(turn: Turn, following: Turn, language: str | None, is_punctuated: bool) -> bool:
    if not (turn.cue.shown < following.cue.shown <= turn.cue.hidden + LONGEST_PAUSE):
        return False
    before, after = turn.words, following.words
    if not (has_letters(before) and any(map(str.isalnum, after))) or CUT_OFF.search(before) or NEW_TURN.match(after):
        return False
    if not has_letters(after) and STOP.search(before[-2:]):
        return False
    # A time within a cue cannot move to another.
    if following.speaker not in ("", turn.speaker) or any(
        each.name == "time" for each in turn.inside + following.inside
    ):
        return False
    is_small = after.lstrip(".… ")[:1].islower()
    if before.endswith(ELLIPSES):
        return is_small or after.startswith(ELLIPSES)
    if not is_small and not before.endswith((",", "，", "、", "،")):
        is_like = _styles(turn) == _styles(following) and before.isupper() == after.isupper()
        if following.has_dash or not (is_like and is_punctuated):
            return False
    spans = sentence_spans(before + space_at(before, after) + after, language)
    return any(start < len(before) < end for start, end in spans)


def _styles(turn: Turn) -> list[str | None]:
    return [token.markup for token in turn.before if token.markup and token.name != "v"]


def _leave_ellipses(turn: Turn, following: Turn) -> None:
    """Dots on both sides of a cut only say that the sentence goes on, so they stay in their cues."""
    if turn.inside[-1].text in ELLIPSES and following.inside[0].text in ELLIPSES:
        turn.inside.pop()
        while turn.inside[-1].kind == "text" and turn.inside[-1].is_blank:
            turn.inside.pop()
        following.inside = list(dropwhile(lambda token: token.kind == "text" and token.is_blank, following.inside[1:]))
