"""How large a model is, found without fetching its weights. torch is not imported."""

import json
from dataclasses import dataclass
from pathlib import Path

from ..errors import ModelError
from .inspection import find_file, read_json

_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
_MILLIONS_OF_WEIGHTS = {
    "facebook/m2m100_418M": 484,
    "facebook/m2m100_1.2B": 1240,
    "facebook/mbart-large-50": 611,
    "facebook/mbart-large-50-many-to-many-mmt": 611,
    "facebook/nllb-200-distilled-600M": 615,
    "facebook/nllb-200-distilled-1.3B": 1371,
    "facebook/nllb-200-1.3B": 1371,
    "facebook/nllb-200-3.3B": 3345,
    "google/madlad400-3b-mt": 2940,
    "google-t5/t5-small": 61,
    "google-t5/t5-base": 223,
    "google-t5/t5-large": 738,
    "google-t5/t5-3b": 2852,
}
"""So that the hub need not be asked. All of these are published in float32."""


@dataclass(frozen=True)
class ModelSize:
    weights: int
    download_bytes: int
    """0 if it is on this machine."""

    @property
    def checkpoint_bytes(self) -> int:
        return 4 * self.weights


def size_of(location: str) -> ModelSize:
    """It goes by the size of the files, so a table that they hold twice counts twice."""
    on_disk = next(filter(None, (_bytes_on_disk(location, name) for name in _WEIGHT_FILES)), 0)
    millions = _MILLIONS_OF_WEIGHTS.get(location) or _MILLIONS_OF_WEIGHTS.get(f"google-t5/{location}")
    if millions and not Path(location).is_dir():
        return ModelSize(millions * 10**6, 0 if on_disk else 4 * millions * 10**6)
    stored = on_disk or next(filter(None, (_bytes_on_hub(location, name) for name in _WEIGHT_FILES)), 0)
    if not stored:
        raise ModelError(f"{location} has no weights in {' or '.join(_WEIGHT_FILES)}. Copy or download it again.")
    config = read_json(location, "config.json")
    is_half = "16" in str(config.get("dtype") or config.get("torch_dtype"))
    return ModelSize(stored // (2 if is_half else 4), stored - on_disk)


def _bytes_on_disk(location: str, name: str) -> int:
    """0 unless every shard is there."""
    from huggingface_hub import try_to_load_from_cache

    def local(file: str) -> Path | None:
        path = Path(location, file) if Path(location).is_dir() else try_to_load_from_cache(location, file)
        return Path(path) if isinstance(path, str | Path) and Path(path).is_file() else None

    paths = [local(file) for file in _files(name, local(f"{name}.index.json"))]
    return sum(path.stat().st_size for path in paths if path) if all(paths) else 0


def _bytes_on_hub(location: str, name: str) -> int:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    if Path(location).is_dir():
        return 0
    files = _files(name, find_file(location, f"{name}.index.json"))
    try:
        return sum(get_hf_file_metadata(hf_hub_url(location, file)).size or 0 for file in files)
    except Exception:  # The hub lets some errors of its HTTP library through.
        return 0


def _files(name: str, index: Path | None) -> set[str]:
    try:
        return set(json.loads(index.read_text(encoding="utf-8"))["weight_map"].values()) if index else {name}
    except (ValueError, KeyError, TypeError, AttributeError):
        return {name}
