"""What the words of a model's outputs, or of a selection, say about it."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from statistics import fmean

from pydantic import BaseModel, Field

from ....selection.words import count_words, plain_words

OVERUSE_RATIO, FEWEST_WRONG_USES, SMALLEST_WRONG_SHARE = 3, 5, 0.03
MTLD_THRESHOLD = 0.72


class Overuse(BaseModel):
    word: str
    outputs: int = Field(description="How many of the model's translations have it.")
    references: int

    def __str__(self) -> str:
        return f'"{self.word}" (in {self.outputs} translations, and {self.references} references)'


class WordUse(BaseModel):
    """The failure modes of section 6 of the ordering paper. A share is of the sentences, unless it says otherwise."""

    overused: list[Overuse]
    never_generated: float = Field(description="The share of trained words in the references that no output has.")
    missing_trained: float = Field(description="Outputs that lack a trained word of their reference.")
    outside_right: float = Field(description="Outputs with a word of their reference that training did not have.")
    outside_wrong: float = Field(description="Outputs with a word that neither training nor their reference has.")


class TextProfile(BaseModel):
    """Appendix C of Zhao et al. 2020."""

    segments: int
    mean_words: float
    pool_coverage: float = Field(description="The share of the pool's vocabulary that the selected text has.")
    test_coverage: float | None
    mtld: float | None = Field(description="Lexical diversity. None until a word is repeated.")


def vocabulary(texts: Iterable[str]) -> set[str]:
    return {word for text in texts for word in plain_words(text)}


def overused(outputs: Sequence[str], references: Sequence[str]) -> list[Overuse]:
    """Words in three times as many outputs as references, and in 3% and at least 5 whose own reference lacks them."""
    written, wanted = _word_sets(outputs), _word_sets(references)
    in_outputs, in_references = (Counter(word for words in side for word in words) for side in (written, wanted))
    wrong = Counter(word for words, right in zip(written, wanted, strict=True) for word in sorted(words - right))
    return [
        Overuse(word=word, outputs=in_outputs[word], references=in_references[word])
        for word, count in wrong.most_common()
        if count >= max(FEWEST_WRONG_USES, SMALLEST_WRONG_SHARE * len(outputs))
        and in_outputs[word] >= OVERUSE_RATIO * in_references[word]
    ]


def word_use(outputs: Sequence[str], pairs: Sequence[tuple[str, str]], trained: set[str]) -> WordUse:
    """Words copied from the source, such as names, say nothing of what the model knows, and are not counted."""
    references = [target for _, target in pairs]
    rows = list(zip(_word_sets(outputs), _word_sets(references), _word_sets(s for s, _ in pairs), strict=True))
    needed = trained & vocabulary(references)
    return WordUse(
        overused=overused(outputs, references),
        never_generated=len(needed - vocabulary(outputs)) / max(1, len(needed)),
        missing_trained=fmean(bool((wanted & trained) - written) for written, wanted, _ in rows),
        outside_right=fmean(bool((written & wanted) - trained - source) for written, wanted, source in rows),
        outside_wrong=fmean(bool(written - wanted - trained - source) for written, wanted, source in rows),
    )


def foreign_share(outputs: Sequence[str], pairs: Sequence[tuple[str, str]], foreign: Collection[str]) -> float:
    """Outputs with a word of another language's list, unless their source or any reference has that word too."""
    only_foreign = set(foreign) - vocabulary(target for _, target in pairs)
    sources = _word_sets(source for source, _ in pairs)
    return fmean(
        bool((words - source) & only_foreign) for words, source in zip(_word_sets(outputs), sources, strict=True)
    )


def profile(selected: Sequence[str], pool_words: set[str], test_words: set[str]) -> TextProfile:
    words = [word for text in selected for word in plain_words(text)]
    return TextProfile(
        segments=len(selected),
        mean_words=sum(map(count_words, selected)) / max(1, len(selected)),
        pool_coverage=len(pool_words.intersection(words)) / max(1, len(pool_words)),
        test_coverage=len(test_words.intersection(words)) / len(test_words) if test_words else None,
        mtld=mtld(words),
    )


def mtld(words: Sequence[str]) -> float | None:
    """McCarthy and Jarvis 2010: the mean length of a stretch whose type-token ratio stays above the threshold."""
    if len(set(words)) == len(words):
        return None
    return fmean(len(words) / _stretches(side) for side in (words, words[::-1]))


def _stretches(words: Sequence[str]) -> float:
    whole, length, types = 0, 0, set()
    for word in words:
        length += 1
        types.add(word)
        if len(types) / length <= MTLD_THRESHOLD:
            whole, length, types = whole + 1, 0, set()
    return whole + ((1 - len(types) / length) / (1 - MTLD_THRESHOLD) if length else 0)


def _word_sets(texts: Iterable[str]) -> list[set[str]]:
    return [set(plain_words(text)) for text in texts]
