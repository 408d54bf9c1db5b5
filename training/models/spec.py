"""Which model, for which languages."""

import json
from dataclasses import dataclass
from pathlib import Path

from ..codes.guard import CodeForm
from ..errors import ModelError

SPEC_FILE = "riffle.json"


@dataclass(frozen=True)
class ModelSpec:
    location: str
    """A hub name or a folder."""
    source_lang: str
    target_lang: str
    related_lang: str | None = None
    """A language that the model has, from which the token of one that it lacks is started."""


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


def write_spec(spec: ModelSpec, code_form: CodeForm, folder: Path) -> None:
    saved = {"source_lang": spec.source_lang, "target_lang": spec.target_lang, "related_lang": spec.related_lang}
    (folder / SPEC_FILE).write_text(json.dumps(saved | {"codes": code_form}, indent=2) + "\n", encoding="utf-8")
