"""Give the words of a translated sentence the formatting, links and objects of its source."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from ..rendering import WRONG_TAGS
from .matching import Matcher, Span
from .passages import TAG
from .pieces import Kind, Piece, text_of
from .styles import Formatting, as_shown

LOST_FORMATTING = "a link or formatting inside the sentence needs putting on the right words"
# What a reader would miss. Word also splits runs for spelling, language and kerning, which say nothing.
NOTICED = ("b", "i", "u", "strike", "dstrike", "caps", "smallCaps", "sz", "vertAlign", "position", "vanish")
NOTICED += ("color", "highlight", "shd", "bdr", "em")
IGNORED = ("lang", "noProof", "rtl", "cs")
# Stands for each character of a tag, so that no word is found inside one.
MASK = "\ufffc"
WORD = re.compile(rf"\w[^\s{MASK}]*(?<![.,;:!?])")


def place(pieces: list[Piece], text: str, formatting: Callable[[Piece], Formatting]) -> tuple[list[Piece], str | None]:
    """The pieces of the translation of one sentence, and what a person must check in them."""
    placement = _Placement(pieces, text, formatting)
    placement.fill(pieces, 0, (0, len(text)))
    return placement.result(), placement.problem


def _is_edge(piece: Piece, depth: int) -> bool:
    """Whether it is a tag of the container at this depth, and not of one further in."""
    return piece.kind is Kind.EDGE and len(piece.containers) == depth + 1


class _Placement:
    def __init__(self, pieces: list[Piece], text: str, formatting: Callable[[Piece], Formatting]) -> None:
        self.pieces, self.problem = pieces, None
        self.starts = dict(zip(pieces, accumulate((len(piece.text) for piece in pieces), initial=0), strict=False))
        self.looks = {piece: as_shown(formatting(piece)) for piece in pieces if piece.kind is Kind.TEXT}
        self.source = "".join(piece.text if piece in self.looks else MASK * len(piece.text) for piece in pieces)
        # For each character of the translation, the source's piece that it is formatted as.
        self.owners: list[Piece | None] = [None] * len(text)
        # Places in the source whose place in the translation is known.
        self.anchors = [(0, 0)]
        self.tags: dict[Piece, Span] = {}
        self.in_tag = bytearray(len(text))
        self.text = self._find_tags(text)
        self._matcher: Matcher | None = None

    def fill(self, pieces: list[Piece], depth: int, region: Span) -> None:
        """Find an owner for each character of a region, among pieces that share `depth` containers."""
        shown = [piece for piece in pieces if piece.text and (piece.kind is not Kind.EDGE or piece.containers[depth:])]
        groups = [list(group) for _, group in groupby(shown, lambda piece: self._key(piece, depth))]
        contained = [group for group in groups if group[0].containers[depth:]]
        plain = [group for group in groups if group[0] in self.looks and not group[0].containers[depth:]]
        if len(contained) == 1 and not plain and not _is_edge(contained[0][0], depth):
            return self.fill(contained[0], depth + 1, region)
        usual = self._usual([piece for group in plain for piece in group] or pieces)
        lost = [group for group in contained if not self._fill_container(group, depth, region)]
        for group in plain:
            if self._key(group[0], depth) != self._key(usual, depth):
                self._fill_formatted(group, usual, region)
        for group in lost:
            self._fill_nearby(group, depth, region)
        if len(usual.containers) > depth:
            usual = replace(usual, containers=usual.containers[:depth])
        self.owners[slice(*region)] = [owner or usual for owner in self.owners[slice(*region)]]

    def result(self) -> list[Piece]:
        anchors = [(0, 0)]
        for anchor in sorted(self.anchors):
            if anchor[1] >= anchors[-1][1]:
                anchors.append(anchor)
        anchors.append((len(self.source), len(self.text)))
        unplaced = self._unplaced()
        inserts: dict[int, list[Piece]] = {0: [], len(self.text): []}
        for piece in self.pieces:
            if piece.kind is not Kind.EDGE and (piece.kind is not Kind.TEXT or piece in unplaced):
                position = self.tags[piece][0] if piece in self.tags else self._position(self.starts[piece], anchors)
                inserts.setdefault(position, []).append(piece)
        result = []
        for start, end in pairwise([*sorted(inserts), len(self.text)]):
            result += inserts[start]
            visible = (index for index in range(start, end) if not self.in_tag[index])
            for owner, indexes in groupby(visible, lambda index: self.owners[index] or self.pieces[0]):
                text = "".join(self.text[index] for index in indexes)
                result.append(Piece(Kind.TEXT, text, properties=owner.properties, containers=owner.containers))
        return result

    def _unplaced(self) -> set[Piece]:
        """The text of the containers that got none of the translation. It stays, so that they are not lost."""
        owners = {owner for owner, hidden in zip(self.owners, self.in_tag, strict=True) if owner and not hidden}
        placed = {container for owner in owners for container in owner.containers}
        unplaced = {piece for piece in self.looks if not placed.issuperset(piece.containers)}
        if unplaced:
            self.problem = self.problem or LOST_FORMATTING
        return unplaced

    def _find_tags(self, text: str) -> str:
        """Note the place of each tag, and return the text with them masked."""
        expected = {piece.text: piece for piece in self.pieces if piece.text and piece not in self.looks}
        typed = set(TAG.findall(self.source))

        def masked(tag: re.Match[str]) -> str:
            piece = expected.get(tag[0].lower())
            if piece in self.tags or (piece is None and tag.groups("") not in typed):
                self.problem = WRONG_TAGS
            if piece is None:
                return tag[0]
            self._anchor([piece], self.tags.setdefault(piece, tag.span()))
            self.in_tag[tag.start() : tag.end()] = b"\1" * len(tag[0])
            return MASK * len(tag[0])

        text = TAG.sub(masked, text)
        if len(self.tags) < len(expected):
            self.problem = WRONG_TAGS
        return text

    def _key(self, piece: Piece, depth: int) -> Hashable:
        if piece.containers[depth:] or piece not in self.looks:
            return piece.containers[depth : depth + 1]
        return frozenset(item for item in self.looks[piece].items() if item[1] and item[0] not in IGNORED), None

    def _noticed(self, piece: Piece) -> tuple[str, ...]:
        """Its font comes last."""
        return tuple(self.looks.get(piece, {}).get(name, "") for name in (*NOTICED, "rFonts"))

    def _usual(self, pieces: list[Piece]) -> Piece:
        """A piece with the formatting that most of the text has."""
        texts = [piece for piece in pieces if piece in self.looks] or pieces
        sizes: Counter[Hashable] = Counter()
        for piece in texts:
            sizes[self._noticed(piece)] += len(piece.text.strip())
        return max(texts, key=lambda piece: (sizes[self._noticed(piece)], len(piece.text)))

    def _fill_container(self, group: list[Piece], depth: int, region: Span) -> bool:
        first, last = group[0], group[-1]
        if _is_edge(first, depth) and first in self.tags and last in self.tags:
            between = self.tags[first][1], self.tags[last][0]
            span = between if self._is_free(between, region) else None
        else:
            span = self._same_words(group, region, is_noticed=True)
        if span:
            self.fill(group, depth + 1, span)
        return span is not None

    def _fill_formatted(self, group: list[Piece], usual: Piece, region: Span) -> None:
        text = text_of(group)
        # Bold on a comma goes unseen, but a raised sign or an underlined blank to write on does not.
        is_seen = any(map(str.isalnum, text)) or bool(text.strip(" .,:;") or self.looks[group[0]].get("u"))
        own, others = self._noticed(group[0]), self._noticed(usual)
        # A symbol had a font of its own only because the text's font lacked it.
        is_noticed = is_seen and (own[:-1] != others[:-1] if group[0].is_symbol else own != others)
        if span := self._same_words(group, region, is_noticed):
            self.owners[slice(*span)] = [group[0]] * (span[1] - span[0])
        elif is_noticed:
            self.problem = self.problem or LOST_FORMATTING

    def _fill_nearby(self, group: list[Piece], depth: int, region: Span) -> None:
        """So as not to be lost, a container takes the word at the same point of the sentence."""
        self.problem = self.problem or LOST_FORMATTING
        point = len(self.text) * self.starts[group[0]] // len(self.source)
        words = (word.span() for word in WORD.finditer(self.text, *region) if self._is_free(word.span(), region))
        if span := min(words, key=lambda span: abs(span[0] - point), default=None):
            self.fill(group, depth + 1, span)

    def _same_words(self, group: list[Piece], region: Span, is_noticed: bool) -> Span | None:
        """Where the group's words came through unchanged, as a name or a number does."""
        self._matcher = self._matcher or Matcher(self.source, self.text)
        start, end = self.starts[group[0]], self.starts[group[-1]] + len(group[-1].text)
        words = self.source[start:end]
        bare = end - len(words.lstrip()), start + len(words.rstrip())
        for stretch in [(start, end), bare] if words.strip() else [(start, end)]:
            span, is_sure = self._matcher.find(*stretch)
            if span and self._is_free(span, region) and (is_sure or words.strip()):
                if is_noticed and not is_sure:
                    self.problem = self.problem or LOST_FORMATTING
                self._anchor(group, span)
                return span
        return None

    def _is_free(self, span: Span, region: Span) -> bool:
        return region[0] <= span[0] < span[1] <= region[1] and not any(self.owners[slice(*span)])

    def _anchor(self, group: list[Piece], span: Span) -> None:
        self.anchors += [(self.starts[group[0]], span[0]), (self.starts[group[-1]] + len(group[-1].text), span[1])]

    def _position(self, offset: int, anchors: list[tuple[int, int]]) -> int:
        """Where a place in the source falls in the translation. Places keep their order, as a range's ends must."""
        index = max(1, bisect_left(anchors, (offset, 0)))
        (start, first), (end, last) = anchors[index - 1], anchors[index]
        if offset in (start, end):
            return first if offset == start else last
        if self.source[start:end] == self.text[first:last]:
            return first + offset - start
        space = self.text.find(" ", first + (last - first) * (offset - start) // (end - start), last)
        return last if space < 0 else space + 1
