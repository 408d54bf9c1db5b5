"""Puts missed terms in the place of the model's own words, and lets the model inflect them and write on from there.

A term is never added beside those words. If the model left the source word out, its text stays as it was.
"""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import Protocol

from ..codes.order import is_complete
from ..codes.passage import is_word_letter
from ..decoding.hints import Hints, TermHint
from ..decoding.rated import RatedToken
from .drafts import Draft
from .locating import Rendering, locate
from .openings import openings
from .usage import words_of

_MOST_ROUNDS = 4
_SURE_DROP = 6.0
"""In nats. From here on, a word is so surely the term's translation that it may be exchanged without the model."""
_STEM, _LONGEST_ENDING, _LONG_WORD = 5, 3, 12


class Reviser(Protocol):
    """The part of a back end that is used here."""

    def rate(self, pairs: Sequence[tuple[str, str]]) -> Iterator[tuple[int, list[RatedToken]]]: ...

    def complete(self, pairs: Sequence[tuple[str, str]], hints: Sequence[Hints]) -> Iterator[tuple[int, str]]: ...


def revise(model: Reviser, drafts: Sequence[Draft]) -> list[Draft]:
    """Each draft, or a text with all its codes and fewer faults. A round mends the first fault of each."""
    best, latest = list(drafts), dict(enumerate(drafts))
    hopeless: list[set[TermHint]] = [set() for _ in drafts]
    for _ in range(_MOST_ROUNDS):
        left = {at: [term for term in one.faults if term not in hopeless[at]] for at, one in latest.items()}
        wanted = {at: terms[: 2 * _MOST_ROUNDS] for at, terms in left.items() if terms}
        if not (found := _first_renderings(model, latest, wanted)):
            break
        starts = _best_openings(model, latest, found)
        indices = list(starts)
        pairs = [(latest[index].passage.masked, starts[index]) for index in indices]
        rests = {indices[at]: rest for at, rest in model.complete(pairs, [latest[i].passage.hints for i in indices])}
        latest = {index: latest[index] for index in found}
        for index, own in found.items():
            if index in rests and (mended := _mended(latest[index], own, starts[index], rests[index])):
                latest[index] = mended
                best[index] = min(best[index], mended, key=lambda draft: draft.faults.total())
            else:
                hopeless[index].add(own.term)
    return best


def _first_renderings(
    model: Reviser, drafts: dict[int, Draft], wanted: dict[int, list[TermHint]]
) -> dict[int, Rendering]:
    """The leftmost in each draft, because all that follows it is written anew."""
    sources = {(index, None): drafts[index].passage.masked for index in wanted}
    sources |= {(index, term): drafts[index].source_without(term) for index in wanted for term in wanted[index]}
    keys = list(sources)
    rated = {keys[at]: tokens for at, tokens in model.rate([(sources[key], drafts[key[0]].text) for key in keys])}
    found = {}
    for index, terms in wanted.items():
        seen = [term for term in terms if (index, None) in rated and (index, term) in rated]
        located = [locate(drafts[index].text, term, rated[index, None], rated[index, term]) for term in seen]
        if first := min(filter(None, located), key=lambda own: (own.start, -own.drop), default=None):
            found[index] = first
    return found


def _best_openings(model: Reviser, drafts: dict[int, Draft], found: dict[int, Rendering]) -> dict[int, str]:
    choices = {index: own for index in found if (own := openings(drafts[index].text, found[index]))}
    open_ = [(index, opening) for index, own in choices.items() if len(own) > 1 for opening in own]
    scores = {
        open_[at]: open_[at][1].reward + sum(token.log_probability for token in tokens)
        for at, tokens in model.rate([(drafts[index].passage.masked, opening.text) for index, opening in open_])
    }
    return {index: max(own, key=lambda one: scores.get((index, one), -1e9)).text for index, own in choices.items()}


def _mended(draft: Draft, own: Rendering, start: str, rest: str) -> Draft | None:
    """With what the model wrote after the term, or else with only its ending and then the old text."""
    rests, word = [rest], draft.text[own.start : own.end]
    # A longer word may be a compound, and a term of several words may have a translation of several.
    is_one_word = len(words_of(own.term.source)) == 1 and len(word) <= len(own.term.source) + _LONGEST_ENDING
    if own.term.targets and own.drop >= _SURE_DROP and is_one_word:
        ending = "".join(takewhile(is_word_letter, rest))
        rests.append(ending * (len(ending) <= _LONGEST_ENDING) + draft.text[own.end :])
    for each in rests:
        new = Draft(draft.passage, draft.passage.read(start + each))
        is_better = is_complete(draft.passage, new.marked) and new.faults[own.term] < draft.faults[own.term]
        if is_better and _takes_its_place(draft.text, own, each):
            return new
    return None


def _takes_its_place(text: str, own: Rendering, rest: str) -> bool:
    """Whether what follows the term lacks the word that it replaces, and is about as long as it was."""
    stem = "".join(words_of(text[own.start : own.end]))[:_STEM]
    before, after = words_of(text[own.end :]), words_of(rest)
    if len(stem) > 2 and " ".join(after).count(stem) > " ".join(before).count(stem):
        return False
    # A term of several words also takes the place of words after the first.
    written, had = len("".join(after)), len("".join(before))
    is_shorter = written < had * 3 // 4 - _LONGEST_ENDING - _LONG_WORD * (len(words_of(own.term.source)) - 1)
    return not is_shorter and len(after) - is_word_letter(rest[:1]) <= len(before) * 5 // 4 + 1
