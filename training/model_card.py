"""The README.md of a delivered model. Importing this does not import torch."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from .models.inspection import UNKNOWN_LICENCE, is_non_commercial
from .models.languages import name_of, parse

_LIMITS = (
    "Translate one sentence at a time: from a paragraph, the model may drop sentences.",
    "Expect lower quality on text unlike the data above, and do not rely on it for other language pairs.",
    "Fluent output can still be wrong, above all in names, numbers and negations. Have important text checked.",
)


@dataclass(frozen=True)
class DataLine:
    name: str
    origin: str
    pairs: int
    words: int
    licence: str | None = None


@dataclass(frozen=True)
class ScoreLine:
    split: str
    segments: int
    chrf: float
    base_chrf: float | None = None
    interval: tuple[float, float] | None = None
    signature: str = ""


@dataclass(frozen=True)
class ModelCard:
    project: str
    source_lang: str
    target_lang: str
    base_model: str
    base_licence: str | None = None
    data: Sequence[DataLine] = field(default_factory=list)
    scores: Sequence[ScoreLine] = field(default_factory=list)
    notes: Sequence[str] = field(default_factory=list)
    """Limits of this model, beyond those of every model."""
    is_prompted: bool = False
    """The data are examples in a hosted model's prompts."""


def render_card(card: ModelCard, library: str, usage: str, limits: Sequence[str] = ()) -> str:
    """Markdown with the hub's front matter. `usage` is Python, and `limits` are those that the export found."""
    licence = card.base_licence or UNKNOWN_LICENCE
    direction = f"{name_of(card.source_lang)} to {name_of(card.target_lang)}"
    made = "fine-tuned with Riffle from" if card.data else "exported by Riffle with the untrained weights of"
    made = "made with Riffle as a prompt for" if card.is_prompted else made
    parts = [
        _front_matter(card, library),
        f"# {_text(card.project)}: {direction}",
        f"Translates {direction} ({_text(card.source_lang)} to {_text(card.target_lang)}). "
        f"It was {made} {_text(card.base_model)} (licence: {_text(licence)}).",
        f"## Use\n\n```python\n{usage}\n```",
        "## Training data",
        _data_table(card.data) if card.data else "None.",
        "## Scores",
        _score_table(card.scores) if card.scores else "This model has not been scored.",
        "## Limits",
        "\n".join(f"- {_text(limit)}" for limit in [*_LIMITS, _licence_limit(licence), *limits, *card.notes]),
    ]
    return "\n\n".join(parts) + "\n"


def _front_matter(card: ModelCard, library: str) -> str:
    fields = {
        "language": [parse(tag).language for tag in (card.source_lang, card.target_lang)],
        "pipeline_tag": "translation",
        "library_name": library,
        "license": card.base_licence or UNKNOWN_LICENCE,
    }
    # The hub refuses a card whose base model is not one of its own names.
    if re.fullmatch(r"\w[\w.-]*/[\w.-]+", card.base_model):
        fields["base_model"] = card.base_model
    return "\n".join(["---", *(f"{name}: {json.dumps(value)}" for name, value in fields.items()), "---"])


def _data_table(lines: Sequence[DataLine]) -> str:
    rows = [
        (each.name, each.origin, f"{each.pairs:,}", f"{each.words:,}", each.licence or "not stated") for each in lines
    ]
    return _table(("Data", "Origin", "Pairs", "Source words", "Licence"), rows)


def _score_table(lines: Sequence[ScoreLine]) -> str:
    rows = [
        (
            each.split,
            f"{each.segments:,}",
            f"{each.chrf:.1f}",
            f"{each.interval[0]:.1f} to {each.interval[1]:.1f}" if each.interval else "",
            "" if each.base_chrf is None else f"{each.base_chrf:.1f}",
            each.signature,
        )
        for each in lines
    ]
    table = _table(("Set", "Segments", "chrF++", "95% interval", "Base model", "sacreBLEU signature"), rows)
    return f"{table}\n\nchrF++ runs from 0 to 100. Models are chosen on dev, so only the test score is unbiased."


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join("| " + " | ".join(map(_text, row)) + " |" for row in [header, ["---"] * len(header), *rows])


def _licence_limit(licence: str) -> str:
    if is_non_commercial(licence):
        return f"The base model's licence ({licence}) forbids commercial use, of this model too."
    if licence == UNKNOWN_LICENCE:
        return "The base model's licence is not known. Find it out before sharing this model."
    return "The licences of the base model and of the data still apply."


def _text(text: str) -> str:
    """One line, in which nothing is read as Markdown or HTML. An underscore inside a word is not."""
    return re.sub(r"[\\`*\[\]<>|&~]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", " ".join(text.split()))
