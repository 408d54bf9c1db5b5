"""Which module handles which extension. A module, and the library behind it, loads on first use."""

from importlib import import_module
from pathlib import Path
from types import ModuleType

from .errors import FormatError

MODULES = {".txt": "text", ".jsonl": "jsonl"}
READABLE = tuple(MODULES)
WRITABLE = READABLE


def module_for(path: Path, allowed: tuple[str, ...]) -> ModuleType:
    if path.suffix.lower() not in allowed:
        raise FormatError(f"the extension must be one of {', '.join(allowed)}.")
    return import_module(f".{MODULES[path.suffix.lower()]}", __package__)
