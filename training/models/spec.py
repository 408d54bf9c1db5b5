"""Which model, for which languages."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from ..codes.guard import CodeForm
from ..errors import ModelError
from .languages import parse
from .prompt import Prompt

SPEC_FILE = "riffle.json"
PROMPT_FILE = "prompt.json"
HOSTED_PREFIX = "openai:"


@dataclass(frozen=True)
class ModelSpec:
    location: str
    """A hub name, a folder, or `openai:NAME`."""
    source_lang: str
    target_lang: str
    related_lang: str | None = None
    """A language that the model has, from which the token of one that it lacks is started."""


def hosted_name(location: str) -> str | None:
    """The API's name for `openai:NAME`, or for a folder that Riffle saved of it. None for a model with weights."""
    if location.startswith(HOSTED_PREFIX):
        if not (name := location.removeprefix(HOSTED_PREFIX).strip()) or not name.isprintable():
            raise ModelError(f"Write the hosted model's name after {HOSTED_PREFIX}, as its server lists it.")
        return name
    try:
        if Path(location, "config.json").exists():
            return None
        return str(json.loads(Path(location, PROMPT_FILE).read_text(encoding="utf-8"))["model"])
    except (OSError, ValueError, KeyError, TypeError):
        return None


def saved_spec(folder: Path | str) -> ModelSpec | None:
    """The spec of a folder that Riffle saved, or None for any other folder."""
    path = Path(folder) / SPEC_FILE
    if not path.is_file():
        return None
    try:
        saved = json.loads(path.read_text(encoding="utf-8"))
        return ModelSpec(str(folder), saved["source_lang"], saved["target_lang"], saved.get("related_lang"))
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise ModelError(f"{path} is damaged ({error}). Restore it, or delete it and name the languages.") from error


def saved_code_form(folder: Path | str) -> CodeForm:
    """A model that does not name its form, such as one from the hub, has met only raw codes."""
    if saved_spec(folder) is None:
        return "raw"
    saved = json.loads((Path(folder) / SPEC_FILE).read_text(encoding="utf-8"))
    return "stand-ins" if saved.get("codes") == "stand-ins" else "raw"


def is_saved_for_its_languages(spec: ModelSpec) -> bool:
    saved = saved_spec(spec.location)
    return saved is not None and all(
        parse(ours) == parse(theirs)
        for ours, theirs in ((spec.source_lang, saved.source_lang), (spec.target_lang, saved.target_lang))
    )


def saved_prompt(spec: ModelSpec) -> Prompt | None:
    """The prompt that a decoder-only model was trained with, if it was for these languages."""
    if not is_saved_for_its_languages(spec):
        return None
    saved = json.loads((Path(spec.location) / SPEC_FILE).read_text(encoding="utf-8"))
    return Prompt(**saved["prompt"]) if "prompt" in saved else None


def write_spec(spec: ModelSpec, code_form: CodeForm, folder: Path, prompt: Prompt | None = None) -> None:
    saved = {"source_lang": spec.source_lang, "target_lang": spec.target_lang, "related_lang": spec.related_lang}
    learned = {"codes": code_form} | ({"prompt": asdict(prompt)} if prompt else {})
    (folder / SPEC_FILE).write_text(json.dumps(saved | learned, indent=2) + "\n", encoding="utf-8")
