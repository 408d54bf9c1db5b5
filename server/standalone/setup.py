"""The model, languages and settings of a run, and the files that it reads."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...integration.formats import ReadOptions, Unit, read_units
from ...training.models.inspection import inspect_model
from ...training.models.spec import ModelSpec, saved_spec
from ..errors import RiffleError
from ..languages import checked_direction, checked_tag
from ..settings import ProjectSettings, merge, resolve
from ..text import normalize
from ..wording import counted

Tell = Callable[[str], None]


@dataclass(frozen=True)
class AlignedFiles:
    """Two text files, whose lines are translations of each other."""

    source: Path
    target: Path


Corpus = Path | str | AlignedFiles | list[str] | list[tuple[str, str]]
"""A file in any format that Riffle reads, or the sentences or pairs themselves."""


@dataclass(frozen=True)
class Setup:
    model: str
    source_lang: str | None
    target_lang: str | None
    overrides: dict[str, Any]
    tell: Tell
    """Given each notice."""
    reading: ReadOptions

    @property
    def settings(self) -> ProjectSettings:
        return resolve(self.overrides)

    def checked_spec(self) -> ModelSpec:
        if not self.source_lang or not self.target_lang:
            raise RiffleError("The model needs the languages. Give --source-lang and --target-lang, such as en and de.")
        spec = ModelSpec(self.model, self.source_lang, self.target_lang, self.settings.related_lang)
        for notice in inspect_model(spec).notices:
            self.tell(notice)
        return spec

    def read_sources(self, corpus: Corpus) -> dict[str, str | None]:
        """Each distinct source, with its first translation if it has one."""
        found: dict[str, str | None] = {}
        for unit in self._units(corpus, need_targets=False):
            source = normalize(unit.source)
            found[source] = found.get(source) or unit.target
        return found

    def read_pairs(self, corpus: Corpus) -> list[tuple[str, str]]:
        """Every translated row, repeats included."""
        units, name = list(self._units(corpus, need_targets=True)), name_of(corpus)
        pairs = [(normalize(unit.source), normalize(unit.target)) for unit in units if unit.target]
        if not pairs:
            raise RiffleError(f"{name} has no translations. Give a file with a source and a target in each row.")
        if len(pairs) < len(units):
            self.tell(f"{name}: left out {counted(len(units) - len(pairs), 'row')} with no translation.")
        return pairs

    def _units(self, corpus: Corpus, *, need_targets: bool) -> Iterable[Unit]:
        if isinstance(corpus, list):
            units = (Unit(row) if isinstance(row, str) else Unit(row[0], row[1].strip() or None) for row in corpus)
            return (unit for unit in units if unit.source.strip())
        known = {"source_lang": self.source_lang, "target_lang": self.target_lang, "need_targets": need_targets}
        options = self.reading.model_copy(update=known)
        if isinstance(corpus, AlignedFiles):
            return read_units(corpus.source, options, corpus.target)
        return read_units(Path(corpus), options)


def name_of(corpus: Corpus) -> str:
    if isinstance(corpus, list):
        return "The list"
    return Path(corpus.source if isinstance(corpus, AlignedFiles) else corpus).name


def set_up(
    model: str | None,
    source_lang: str | None,
    target_lang: str | None,
    settings: Mapping[str, Any],
    tell: Tell,
    reading: ReadOptions | None = None,
) -> Setup:
    """A folder that Riffle saved knows its own languages."""
    overrides = merge({}, settings)
    if saved := model and saved_spec(model):
        source_lang, target_lang = source_lang or saved.source_lang, target_lang or saved.target_lang
    source_lang, target_lang = (None if tag is None else checked_tag(tag) for tag in (source_lang, target_lang))
    if source_lang and target_lang:
        checked_direction(source_lang, target_lang)
    model = model or resolve(overrides).default_model
    return Setup(model, source_lang, target_lang, overrides, tell, reading or ReadOptions())
