"""What a comparison or a study is given: its data, its model and its sizes."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, field_validator, model_validator

from ...integration.formats import ReadOptions
from ..errors import RiffleError
from ..standalone.setup import AlignedFiles, Corpus
from .plugins import Plugin

COMMANDS = ("simulate", "subsets", "variance", "shuffles", "order-features", "failure-modes", "text")
MOST_EXTENDS = 10

Size = Annotated[int, Field(ge=1, le=1_000_000)]
Share = Annotated[float, Field(ge=0, le=1)]

_CORPORA = ("pool", "dev", "test", "labeled", "background", "monolingual", "paraphrases")


class Experiment(BaseModel):
    """The fields are the flags of `riffle simulate` and `riffle study`, and the keys of their TOML file."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    pool: Corpus
    dev: Corpus | None = None
    test: Corpus | None = None
    source_lang: str | None = None
    target_lang: str | None = None
    model: str | None = None
    encoding: str | None = None
    source_column: str | None = None
    target_column: str | None = None
    header: bool | None = None
    separator: str | None = ReadOptions.model_fields["separator"]  # pyright: ignore[reportAssignmentType]
    sheet: str | None = None
    settings: dict[str, Any] = {}
    pool_size: Size | None = None
    dev_size: Size | None = None
    test_size: Size | None = None

    strategies: list[Plugin] = []
    arms: list[str] | dict[str, dict[str, Any]] = []
    baseline: str | None = None
    metrics: list[Plugin] = []
    seed: int | None = None
    seeds: int = Field(default=1, ge=1, le=1000)
    rounds: int | None = None
    count: list[Size] | Size | None = None
    words: Size | None = None
    shuffles: int | None = Field(default=None, ge=1, le=1000)

    labeled: Corpus | None = None
    background: Corpus | None = None
    monolingual: Corpus | None = None
    skips: Share = 0
    errors: Share = 0
    accepted_drafts: Share = 0
    keep_models: bool = True

    subsets: Size | None = None
    batch_sizes: list[Size] = []
    learning_rates: list[Annotated[float, Field(gt=0)]] = []
    paraphrases: Corpus | None = None
    word_lists: dict[str, Path] = {}

    ray_address: str | None = None
    parallel: int = Field(default=1, ge=1, le=256)

    @field_validator("strategies", "metrics", "batch_sizes", "learning_rates")
    @classmethod
    def _without_repeats(cls, values: list[Any]) -> list[Any]:
        return list(dict.fromkeys(values))

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        if self.count and self.words:
            raise ValueError("Give one budget: either --count N or --words N")
        if self.skips + self.errors + self.accepted_drafts > 1 + 1e-9:
            raise ValueError("The oracle's skips, errors and accepted drafts add up to more than 1")
        return self

    @property
    def counts(self) -> list[int]:
        return [self.count] if isinstance(self.count, int) else list(dict.fromkeys(self.count or []))

    @property
    def reading(self) -> ReadOptions:
        return ReadOptions(**self.model_dump(include=set(ReadOptions.model_fields)))

    @classmethod
    def read(cls, config: Path | str | None, command: str, **given: Any) -> Self:
        """The file's top level, under its table for `command`, under `given`."""
        values: dict[str, Any] = {}
        for layer in (*(_layers(Path(config), command) if config else ()), given):
            if layer.keys() & {"count", "words"}:
                values = {name: value for name, value in values.items() if name not in ("count", "words")}
            values |= layer | {"settings": values.get("settings", {}) | layer.get("settings", {})}
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            raise RiffleError(_explained(error.errors()[0])) from None


def _layers(path: Path, command: str, depth: int = 0) -> list[dict[str, Any]]:
    try:
        top = tomllib.loads(path.read_text("utf-8-sig"))
    except (OSError, ValueError, RecursionError) as error:
        raise RiffleError(f"{path} cannot be read as TOML: {error}.") from None
    if depth > MOST_EXTENDS:
        raise RiffleError(f"{path} extends itself.")
    # `subsets` and `shuffles` name both a command and a size, and only a command's value is a table.
    tables = {name: top.pop(name) for name in COMMANDS if isinstance(top.get(name), dict)}
    earlier = _layers(path.parent / str(top.pop("extends")), command, depth + 1) if "extends" in top else []
    return [*earlier, *(_anchored(layer, path) for layer in (top, tables.get(command, {})))]


def _anchored(layer: dict[str, Any], config: Path) -> dict[str, Any]:
    """Paths in a file are relative to it. A list of two names is a pair of line-aligned files."""

    def corpus(name: str) -> Corpus:
        match layer[name]:
            case str(file):
                return config.parent / file
            case [str(source), str(target)]:
                return AlignedFiles(config.parent / source, config.parent / target)
        raise RiffleError(f"In {config}, {name} must be a file's name, or a list of two line-aligned files.")

    for name in ("settings", "word_lists"):
        if not isinstance(layer.get(name, {}), dict):
            raise RiffleError(f"In {config}, {name} must be a table, such as [{name}].")
    found: dict[str, Any] = {name: corpus(name) for name in _CORPORA if name in layer}
    if "word_lists" in layer:
        found["word_lists"] = {name: config.parent / str(file) for name, file in layer["word_lists"].items()}
    if (folder := config.parent / str(layer.get("model"))).is_dir():
        found["model"] = str(folder)
    return layer | found


def _explained(problem: Mapping[str, Any]) -> str:
    name = problem["loc"][0] if problem["loc"] else None
    if problem["type"] == "missing":
        return "There is no pool file. Give POOL, or name it in --config."
    if problem["type"] == "extra_forbidden":
        return f"The config has no key called {name!r}. Settings go under [settings]; docs/lab.md lists the rest."
    cause = problem["msg"].removeprefix("Value error, ")
    return f"{name} cannot be {problem['input']!r:.80}: {cause}." if name else f"{cause}."
