"""The glossary and the judge of benchmarks.terms. They use a lemmatiser's dictionary, and none of Riffle's matching."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

import simplemma

from riffle.training.codes.finding import prose
from riffle.training.results import Pair

# Not the parts of a name in code, such as max_size, Vector2 and project.godot.
_WORD = re.compile(r"(?<!\w\.)\b[^\W\d_]+\b(?!\.\w)")
_LEAST_DICE, _LEAST_STEADY = 0.3, 0.7


def words(text: str) -> list[str]:
    return _WORD.findall(prose(text))


@cache
def lemma(word: str, language: str) -> str:
    return simplemma.lemmatize(word, language)


def singular(word: str) -> str:
    """An English word's lemma if it ends in -s, as a glossary's term stands for its plural too."""
    word = word.lower()
    return lemma(word, "en").lower() if word.endswith("s") else word


def draw_glossary(pool: Sequence[Pair], size: int, nouns: bool = True) -> dict[str, str]:
    """The commonest English words of four letters or more that have a steady German noun (or other word).

    That is the lemma with the best Dice coefficient, if it is 0.3 or more, if it also stands uninflected beside the
    English word, and if 70% of the word's references use it.
    """
    references: dict[str, list[str]] = {}
    for source, target in pool:
        for word in sorted({singular(word) for word in words(source) if len(word) > 3}):
            references.setdefault(word, []).append(target)
    everywhere = _lemma_counts([target for _, target in pool])
    glossary: dict[str, str] = {}
    for word, targets in sorted(references.items(), key=lambda item: -len(item[1])):
        dice = {each: 2 * both / (len(targets) + everywhere[each]) for each, both in _lemma_counts(targets).items()}
        best = max(dice, key=dice.__getitem__)
        if len(best) < 4 or dice[best] < _LEAST_DICE or best[0].isupper() != nouns:
            continue
        is_steady = sum(bool(forms(best, target)) for target in targets) >= _LEAST_STEADY * len(targets)
        if is_steady and any(best in words(target) for target in targets):
            glossary[word] = best
        if len(glossary) == size:
            break
    return glossary


def _lemma_counts(texts: Sequence[str]) -> Counter[str]:
    return Counter(each for text in texts for each in sorted({lemma(word, "de") for word in words(text)}))


def occurrences(source: str, glossary: dict[str, str]) -> Counter[str]:
    """How often the source calls for each German term."""
    return Counter(glossary[singular(word)] for word in words(source) if singular(word) in glossary)


def forms(term: str, translation: str) -> list[str]:
    """The words that are a form of the term, or a compound with one as a part."""
    return [word for word in words(translation) if _holds(word, term)]


def uses(source: str, translation: str, glossary: dict[str, str]) -> int:
    return sum(min(count, len(forms(term, translation))) for term, count in occurrences(source, glossary).items())


@cache
def _holds(word: str, term: str) -> bool:
    """The term stands in the word as it is, or the word's end is a form of it."""
    word = word.lower()
    if term.lower() in word:
        return True
    ends = [word[start:] for start in range(len(word) - 2)]
    return any(lemma(end.capitalize() if term[0].isupper() else end, "de") == term for end in ends)
