"""How a model decodes."""

import json
import re
from collections.abc import Sequence
from hashlib import sha256
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, field_validator

from ..codes.patterns import check_patterns
from .spelling import Spelling

BackendName = Literal["auto", "fast", "generic"]
Precision = Literal["auto", "float32", "bfloat16", "int8"]

PAPER: dict[str, object] = {"length_cap_ratio": 1.3, "length_cap_extra": 5}
"""Zhao et al. 2020 score a greedy decode of at most 1.3 l + 5 tokens."""
ZHAO_BEAM: dict[str, object] = {"beam": 5, "length_penalty": 0.7}


class DecodeSettings(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    backend: BackendName = Field(
        default="auto",
        description="What runs the model, in training too: Riffle's own `fast` code, or `generic` transformers. "
        "`auto` uses `fast` if it supports the model and agrees with transformers on a few sentences.",
    )
    beam: int = Field(
        default=1, ge=1, le=32, description="Beam width for translations; 1 is greedy, and selection is always greedy."
    )
    length_penalty: float = Field(
        default=1.0, ge=-5, le=5, description="Beam search divides a score by the output's length to this power."
    )
    length_cap_ratio: float = Field(
        default=3.0, ge=0, le=100, description="An output may have this many tokens for each token of its source."
    )
    length_cap_extra: int = Field(
        default=24, ge=1, le=4096, description="An output may have this many tokens on top of `length_cap_ratio`."
    )
    max_new_tokens: int | None = Field(
        default=None, ge=1, le=4096, description="No output has more tokens than this; unset, the model's own limit."
    )
    decode_precision: Precision = Field(
        default="auto",
        description="Precision of decoding; `auto` is bfloat16 on a GPU that has it, else float32. `int8` is for "
        "greedy decoding on an x86 CPU, and changes some drafts and picks.",
    )
    decode_batch_tokens: int | None = Field(
        default=None, ge=1, le=1_000_000, description="Source tokens decoded at once; unset, sized for the device."
    )
    shard_segments: int = Field(
        default=4096, ge=1, le=1_000_000, description="Segments scored together; on a cluster, in one Ray task."
    )
    scoring_dropout: float | None = Field(
        default=None,
        gt=0,
        lt=1,
        description="Dropout rate for `bald` and `lexical-similarity`; unset, the model's own, or 0.1 if it has none.",
    )
    spelling: dict[str, str] = Field(
        default={},
        description='Character rules for the target language, such as {"’": "\'"}, applied to training, scoring and '
        "drafts. Translations are stored as typed.",
    )
    code_patterns: list[str] = Field(
        default=[],
        description="Regular expressions for the project's own placeholders, which are then kept and checked like "
        "the built-in ones. Give one, or a JSON list.",
    )
    instructions: str = Field(
        default="",
        max_length=4000,
        description="What a hosted or refining model is told in every prompt, such as the audience and the tone.",
    )

    @field_validator("code_patterns", mode="before")
    @classmethod
    def _one_pattern_or_a_list(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        # A pattern can start with a bracket too, as [A-Z]+ does.
        if not re.fullmatch(r'(?s)\s*(\[\s*("(.*)")?\s*\])?\s*', given):
            return [given]
        try:
            return json.loads(given.strip() or "[]")
        except ValueError as error:
            raise ValueError(f"the list of code patterns is not JSON ({error}): write each \\ as \\\\") from None

    @field_validator("code_patterns")
    @classmethod
    def _patterns_are_usable(cls, patterns: list[str]) -> list[str]:
        check_patterns(patterns)
        return patterns

    @field_validator("spelling")
    @classmethod
    def _rules_are_usable(cls, rules: dict[str, str]) -> dict[str, str]:
        Spelling(rules)
        return rules

    def speller(self) -> Spelling:
        """Applies the project's spelling rules to a text, outside its codes."""
        return Spelling(self.spelling, self.code_patterns)

    def length_cap(self, source_tokens: int) -> int:
        """The most tokens to generate, counting the end token."""
        cap = int(self.length_cap_ratio * source_tokens + self.length_cap_extra)
        return min(cap, self.max_new_tokens or cap)

    def signature(self) -> str:
        """Names every setting that changes a translation. The back ends differ only by rounding."""
        search = f"beam:{self.beam}|penalty:{self.length_penalty:g}" if self.beam > 1 else "greedy"
        rules, patterns = _digest(sorted(self.spelling.items())), _digest(sorted(self.code_patterns))
        told = f"|instructions:{_digest([self.instructions])}" if self.instructions else ""
        return f"{search}|{self.greedy_signature()}|spelling:{rules}|codes:kept|patterns:{patterns}{told}"

    def signature_of_keys(self) -> str:
        """Names every setting that changes the keys of a translation in the memory."""
        rules, patterns = _digest(sorted(self.spelling.items())), _digest(sorted(self.code_patterns))
        return f"precision:{self.decode_precision}|spelling:{rules}|patterns:{patterns}"

    def greedy_signature(self) -> str:
        """Names every setting that changes the tokens of a greedy decode."""
        cap = f"{self.length_cap_ratio:g}l+{self.length_cap_extra}"
        return f"cap:{cap}|max:{self.max_new_tokens or 'model'}|precision:{self.decode_precision}"


def _digest(values: Sequence[object]) -> str:
    return sha256(repr(values).encode()).hexdigest()[:8] if values else "none"
