"""A hosted model's checkpoint: its name, the pairs that it has been given, and how a prompt shows them."""

import json
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from pathlib import Path
from random import Random

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from ..errors import ModelError
from ..models.spec import PROMPT_FILE, ModelSpec, hosted_name, write_spec
from ..results import Pair
from .examples import ExampleIndex

EXAMPLES_FILE = "examples.json"
BEST_LAST, BEST_FIRST = 0, 1

_PAIRS = TypeAdapter(list[Pair])


class Recipe(BaseModel):
    model_config = ConfigDict(frozen=True)

    examples: int = Field(default=0, ge=0)
    """How many a prompt holds."""
    order: int = BEST_LAST
    """Any number but those of the two named orders is the seed of a shuffle."""

    def __str__(self) -> str:
        order = {BEST_LAST: "best last", BEST_FIRST: "best first"}.get(self.order, f"shuffle {self.order - 1}")
        return f"{self.examples} example{'s' * (self.examples != 1)}, {order}"

    def arranged(self, best_first: list[Pair]) -> list[Pair]:
        kept = best_first[: self.examples]
        if self.order in (BEST_LAST, BEST_FIRST):
            return kept if self.order == BEST_FIRST else kept[::-1]
        return Random(self.order).sample(kept, len(kept))


class _Saved(Recipe):
    model: str
    instructions: str = ""


@dataclass(frozen=True)
class PromptedModel:
    name: str
    source_lang: str
    target_lang: str
    recipe: Recipe = field(default_factory=Recipe)
    pairs: list[Pair] = field(default_factory=list)
    instructions: str = ""
    """Only an export holds them. In a project they are a setting, which can change at any time."""

    @cached_property
    def index(self) -> ExampleIndex:
        return ExampleIndex(self.pairs)

    def write(self, folder: Path) -> None:
        saved = _Saved(**self.recipe.model_dump(), model=self.name, instructions=self.instructions)
        (folder / PROMPT_FILE).write_text(saved.model_dump_json(indent=2) + "\n", encoding="utf-8")
        rows = ",\n".join(json.dumps(pair, ensure_ascii=False) for pair in self.pairs)
        (folder / EXAMPLES_FILE).write_text(f"[\n{rows}\n]\n", encoding="utf-8")
        write_spec(ModelSpec(str(folder), self.source_lang, self.target_lang), "raw", folder)


def read_model(spec: ModelSpec) -> PromptedModel:
    """From `openai:NAME`, which has no examples yet, or from a folder that `write` filled."""
    if not (folder := Path(spec.location)).is_dir():
        return PromptedModel(hosted_name(spec.location) or spec.location, spec.source_lang, spec.target_lang)
    return _read_folder(spec, folder.stat().st_mtime_ns)


@lru_cache(maxsize=1)
def _read_folder(spec: ModelSpec, written_at: int) -> PromptedModel:
    """The last one is kept with its index, which would take longer to build than a request takes to answer."""
    folder, languages = Path(spec.location), (spec.source_lang, spec.target_lang)
    try:
        saved = _Saved.model_validate_json((folder / PROMPT_FILE).read_bytes())
        pairs = _PAIRS.validate_json((folder / EXAMPLES_FILE).read_bytes())
    except (OSError, ValidationError) as error:
        raise ModelError(f"{PROMPT_FILE} or {EXAMPLES_FILE} in {folder} is damaged or missing. Restore it.") from error
    recipe = Recipe(examples=saved.examples, order=saved.order)
    return PromptedModel(saved.model, *languages, recipe, pairs, saved.instructions)
