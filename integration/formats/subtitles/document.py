"""A file of subtitles. A delivery changes the words of its cues, and no other byte."""

import html
import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate, groupby, islice

from .. import limits
from ..documents.html_tokens import DESCRIPTIONS, unescaped
from ..documents.passages import CODE, Passage, has_letters
from ..documents.tokens import Token, fold_spaces, too_deep
from ..languages import standard_tag
from ..rendering import Renderer
from ..sentences import sentence_spans, space_between
from ..text_document import Edit, Slot, TextDocument
from ..xml_files import storable
from .cues import Cue, srt_cues, vtt_cues
from .lines import FASTEST_READING, LONGEST_LINE, length, shared_out, with_pairs_closed, wrapped
from .turns import Turn, chains, space_at, turns_of

WORDS = r"(?P<br>[ \t]*+\n\s*+)|[ \t]++|\.\.\.|>>|&gt;&gt;|[-‐–—…]|[^\s<{\\.…]++(?: [^\s<{\\.…]++)*+|."
MOST_LINES = 3
TOO_LONG = "a line is too long to read: it takes the room of {:.0f} characters, and {} fit"
TOO_FAST = "the cue is too long to read in its {:.1f} seconds: it takes the room of {:.0f} characters, and {:.0f} fit"
TOO_SHORT = "the translation has fewer words than its sentence has cues, so its end is shown again"


@dataclass(slots=True)
class _Sentence(Slot):
    chain: Passage | None = None
    parts: list[tuple[Turn, str]] = field(default_factory=list)
    """The turns that it runs through, each with its part of the source."""


class Subtitles(TextDocument):
    TOKEN: re.Pattern[str]

    def cues(self) -> Iterable[Cue]:
        raise NotImplementedError

    def decoded(self, text: str) -> str:
        raise NotImplementedError

    def escaped(self, text: str) -> str:
        raise NotImplementedError

    def slots(self) -> Iterator[Slot]:
        turns = [turn for cue in self.cues() for turn in turns_of(cue, list(self._tokens(cue)))]
        for chain in chains(turns, self.options.source_lang):
            if has_letters(chain[0].words):
                yield from self._sentences(chain)
            else:
                self.left_out(self.row_at(chain[0].inside[0].start), "no words")

    def edits(self, renderer: Renderer) -> Iterator[Edit]:
        translations = {id(slot): text for slot, text in self.translations(renderer)}
        texts: defaultdict[Turn, str] = defaultdict(str)
        changed: dict[Turn, Passage] = {}
        for sentence in self.parsed:
            assert isinstance(sentence, _Sentence) and sentence.chain
            turns, parts = zip(*sentence.parts, strict=True)
            if id(sentence) in translations:
                parts = _shared(sentence, sentence.chain, translations[id(sentence)], renderer)
                changed |= dict.fromkeys(turns, sentence.chain)
            for turn, part in zip(turns, parts, strict=True):
                space = space_between(texts[turn], " ", part, self.options.target_lang) if texts[turn] else ""
                texts[turn] += space + part
        for cue, group in groupby(texts, lambda turn: turn.cue):
            turns = list(group)
            lines = {turn: self._lines(turn, texts[turn]) for turn in turns if turn in changed}
            for turn, each in lines.items():
                yield Edit(turn.inside[0].start, turn.inside[-1].end, self._written(changed[turn], each))
            if lines and (problem := _reading_problem(cue, lines, sum(length(texts[turn]) for turn in turns))):
                renderer.flag(self.row_at(turns[0].inside[0].start), problem)

    def _tokens(self, cue: Cue) -> Iterator[Token]:
        depth = 0
        for found in self.TOKEN.finditer(self.text, cue.start, cue.end):
            if name := (found["name"] or "").lower():
                depth = max(0, depth + (-1 if found["slash"] else 1))
                if depth > limits.MAX_DEPTH:
                    raise too_deep(self.row_at(found.start()))
                about = found[0][:-1].partition(" ")[2] if name == "v" else DESCRIPTIONS.get(name, "")
                about = "" if found["slash"] else self.decoded(about)
                yield Token("close" if found["slash"] else "open", *found.span(), about, name, found[0])
            elif found.lastgroup in ("time", "style"):
                yield Token("marker", *found.span(), f"a change of {found.lastgroup}", found.lastgroup, found[0])
            elif found.lastgroup in ("br", "written_break"):
                yield Token("text", *found.span(), " ", "br")
            else:
                yield Token("text", *found.span(), self.decoded(found[0]))

    def _sentences(self, turns: list[Turn]) -> Iterator[_Sentence]:
        """A turn by itself is one unit. Turns that sentences run through give a unit for each sentence."""
        chain = Passage([token for turn in turns for token in turn.inside])
        pieces, texts = iter(chain.pieces), []
        for turn in turns:
            text = fold_spaces("".join(islice(pieces, len(turn.inside)))).strip()
            texts.append(space_at(texts[-1], text) + text if texts else text)
        source, edges = "".join(texts), list(accumulate(map(len, texts), initial=0))
        for start, end in sentence_spans(source, self.options.source_lang) if turns[1:] else [(0, len(source))]:
            within = range(bisect_right(edges, start) - 1, bisect_right(edges, end - 1))
            parts = [(turns[at], source[max(start, edges[at]) : min(end, edges[at + 1])].strip()) for at in within]
            first, text = parts[0][0], source[start:end]
            room = sum(
                _room(turn.cue) * len(part) / len(texts[at]) for at, (turn, part) in zip(within, parts, strict=True)
            )
            note = f"a subtitle with room for about {room:.0f} characters" if first.is_alone and room else "a subtitle"
            unit = chain.unit(note, first.speaker and f"said by {first.speaker}", source=text)
            place = first.inside[0].start, parts[-1][0].inside[-1].end
            yield _Sentence(unit, *place, check=partial(chain.check, source=text), chain=chain, parts=parts)

    def _lines(self, turn: Turn, text: str) -> list[str]:
        """Two speakers in a cue get a line each, and one alone gets two, unless the source had more."""
        own = 1 + sum(token.name == "br" for token in turn.inside)
        return wrapped(text, min(max(own, 1 + turn.is_alone), MOST_LINES), LONGEST_LINE - 2 * turn.has_dash)

    def _written(self, chain: Passage, lines: list[str]) -> str:
        parts = chain.parts("\n".join(lines))
        return "".join(self.escaped(storable(part)) if isinstance(part, str) else part.markup or "" for part in parts)


class Srt(Subtitles):
    TOKEN = re.compile(
        r"<(?P<slash>/?)(?P<name>[ibus]|font)(?:[ \t][^<>\n]*+)?>|(?P<written_break><br ?/?>|(?-i:\\N))"
        rf"|(?P<style>\{{(?:\\[^{{}}\n]*+|[a-z]:[^{{}}\n]*+)\}})|{WORDS}",
        re.IGNORECASE,
    )
    # SRT has no escapes. An invisible word joiner keeps players from taking text for a tag, a break or a timing.
    JOINER_PLACE = re.compile(
        r"(?<=<)(?=[ /]*+[a-zA-Z])|(?<=\{)(?=\\|[a-zA-Z]:)|(?<=\\)(?=[Nnh]|$)|(?<=\d)(?=:\d++:\d)|(?<=--)(?=>)"
    )

    def cues(self) -> Iterator[Cue]:
        return srt_cues(self)

    def decoded(self, text: str) -> str:
        return text.replace("\u2060", "")

    def escaped(self, text: str) -> str:
        return self.JOINER_PLACE.sub("\u2060", text)


class WebVtt(Subtitles):
    TOKEN = re.compile(rf"<(?P<slash>/?)(?P<name>[a-zA-Z]++)[^<>\n]*+>|(?P<time><[\d:.]++>)|{WORDS}")

    def cues(self) -> Iterator[Cue]:
        return vtt_cues(self)

    def decoded(self, text: str) -> str:
        return unescaped(text)

    def escaped(self, text: str) -> str:
        return html.escape(text, quote=False)

    def edits(self, renderer: Renderer) -> Iterator[Edit]:
        yield from (edits := list(super().edits(renderer)))
        header = re.split(r"\n\n|-->", self.text, maxsplit=1)[0]
        if edits and self.options.target_lang and (found := re.search(r"^Language: *(\S+)", header, re.MULTILINE)):
            yield Edit(*found.span(1), standard_tag(self.options.target_lang))


def _shared(sentence: _Sentence, chain: Passage, translation: str, renderer: Renderer) -> list[str]:
    """Each cue gets the share of the translation that it had of the source."""
    text = chain.mended(translation, sentence.unit.source)
    parts = shared_out(text, [1 + length(part) for _, part in sentence.parts])
    pairs = {code for code in CODE.findall(text) if code in chain.codes and chain.codes[code].kind == "open"}
    parts = with_pairs_closed(parts, pairs)
    if missing := len(sentence.parts) - len(parts):
        renderer.flag(sentence.unit.row, TOO_SHORT)
    return parts + parts[-1:] * missing


def _room(cue: Cue) -> float:
    return max(0, min(2 * LONGEST_LINE, FASTEST_READING * (cue.hidden - cue.shown)))


def _reading_problem(cue: Cue, lines: dict[Turn, list[str]], total: float) -> str | None:
    longest = max(length(line) + 2 * turn.has_dash for turn, each in lines.items() for line in each)
    if longest > LONGEST_LINE:
        return TOO_LONG.format(math.ceil(longest), LONGEST_LINE)
    seconds = cue.hidden - cue.shown
    fit = math.floor(round(FASTEST_READING * seconds, 3))
    return TOO_FAST.format(seconds, math.ceil(total), fit) if seconds > 0 and total > fit else None
