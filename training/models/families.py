"""The model families: how each is told its languages, its tokenizer, and its usual learning rate."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from . import language_codes
from .languages import parse, script_of, three_letters


@dataclass(frozen=True)
class LanguageTokens:
    template: str
    code_pattern: str
    new_code: Callable[[str], str]
    """The code, in the family's style, for a tag that the model lacks."""
    trained: tuple[str, ...] = ()

    def token(self, code: str) -> str:
        return self.template.format(code)

    def codes_in(self, tokens_as_json: str) -> set[str]:
        return set(re.findall('"' + self.template.format(f"({self.code_pattern})") + '"', tokens_as_json))


@dataclass(frozen=True)
class Family:
    name: str
    model_type: str
    tokenizer_class: str
    vocabulary_files: tuple[str, ...]
    """A folder needs one of these: without it, transformers quietly makes a tokenizer that knows no words."""
    learning_rate: float
    """Where the search for a rate starts."""
    languages_by: Literal["prompt", "both sides", "source side", "tokenizer", "instruction"]
    """How the model is told its languages: by a prompt in English, by a language token at the start of each side, by
    the target's token before the source, by whatever its tokenizer puts around a text, or, for a decoder-only model,
    by an instruction."""
    languages: LanguageTokens | None = None

    @property
    def is_causal(self) -> bool:
        return self.languages_by == "instruction"

    @property
    def is_known(self) -> bool:
        """Whether Riffle has its own rules for this family's special tokens, or else asks the tokenizer for them."""
        return self in FAMILIES.values()


def _language(tag: str) -> str:
    return str(parse(tag).language)


T5 = Family("t5", "t5", "T5Tokenizer", ("tokenizer.json", "spiece.model"), 1e-3, "prompt")

M2M100 = Family(
    "m2m100",
    "m2m_100",
    "M2M100Tokenizer",
    ("sentencepiece.bpe.model",),
    5e-5,
    "both sides",
    LanguageTokens("__{}__", "[a-z]{2,8}", _language, tuple(language_codes.M2M100.split())),
)

MBART50 = Family(
    "mbart50",
    "mbart",
    "MBart50Tokenizer",
    ("tokenizer.json", "sentencepiece.bpe.model"),
    5e-5,
    "both sides",
    LanguageTokens(
        "{}", "[a-z]{2,8}_[A-Z]{2}", lambda tag: f"{_language(tag)}_XX", tuple(language_codes.MBART50.split())
    ),
)

NLLB = Family(
    "nllb",
    "m2m_100",
    "NllbTokenizer",
    ("tokenizer.json", "sentencepiece.bpe.model"),
    1e-4,
    "both sides",
    LanguageTokens(
        "{}",
        "[a-z]{2,8}_[A-Z][a-z]{3}",
        lambda tag: f"{three_letters(tag)}_{script_of(tag)}",
        tuple(language_codes.NLLB.split()),
    ),
)

MARIAN = Family(
    "marian",
    "marian",
    "MarianTokenizer",
    ("source.spm",),
    5e-5,
    "source side",
    LanguageTokens(">>{}<<", r"\w+", lambda tag: "_".join(filter(None, [three_letters(tag), parse(tag).script]))),
)

FAMILIES = {family.name: family for family in (T5, M2M100, MBART50, NLLB, MARIAN)}

MADLAD = Family(
    "madlad",
    "t5",
    "T5Tokenizer",
    T5.vocabulary_files,
    T5.learning_rate,
    "prompt",
    LanguageTokens("<2{}>", r"[a-z]{2,3}(?:_[A-Za-z]+)*", _language),
)
"""A T5 whose prompt is the target's token. Its special tokens are not T5's, so its tokenizer is asked for them."""

_LIKE_T5 = ("t5", "mt5", "umt5", "longt5", "switch_transformers")
_VOCABULARY_FILES = ("tokenizer.json", "tokenizer_config.json", "vocab.json", "vocab.txt", "spiece.model")


def causal_family(model_type: str) -> Family:
    return Family(model_type, model_type, "AutoTokenizer", _VOCABULARY_FILES, 5e-5, "instruction")


def other_family(model_type: str) -> Family:
    """The family of any other sequence-to-sequence model. T5's relatives take its prompt and its learning rate."""
    rate, languages_by = (T5.learning_rate, T5.languages_by) if model_type in _LIKE_T5 else (5e-5, "tokenizer")
    return Family(model_type, model_type, "AutoTokenizer", _VOCABULARY_FILES, rate, languages_by)
