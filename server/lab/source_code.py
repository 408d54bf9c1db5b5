"""The code of a strategy or a metric, so that its results are made again when it changes."""

import ast
import inspect
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from importlib.util import decode_source, find_spec
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

from ...selection import strategies
from ..text import fingerprint

CODE_FOLDER = "code"
_RIFFLE = __name__.partition(".")[0]
_INSTALLED = [Path(sysconfig.get_path(name)).resolve() for name in ("stdlib", "purelib", "platlib")]

# What each file held when this process last loaded it.
_loaded: dict[Path, str] = {}


@dataclass(frozen=True)
class Code:
    digest: str
    text: str
    """For a person to read."""

    def save(self, out: Path) -> None:
        (out / CODE_FOLDER).mkdir(exist_ok=True)
        (out / CODE_FOLDER / f"{self.digest}.txt").write_text(self.text, encoding="utf-8")


def of_named(load: Callable[[], Callable[..., Any]], named_module: str | None = None) -> Code:
    """The function's file, and the user's own files that it imports. Edited ones are imported anew."""
    if not (files := _files(_modules_of(load(), named_module))):
        return of_object(load())
    texts = {name: _read(path) for name, path in files.items()}
    if any(_loaded.get(path, texts[name]) != texts[name] for name, path in files.items()):
        for name in files:
            if not name.startswith(f"{_RIFFLE}."):
                sys.modules.pop(name, None)
        load()
    _loaded.update({path: texts[name] for name, path in files.items()})
    return _code(texts, [])


def of_object(function: Callable[..., Any]) -> Code:
    """A function that was handed over counts as it is in memory, with the values and functions that it uses."""
    modules = set(_modules_of(function, None))
    described = list(_described(function, {}, modules))
    code = _code({name: _read(path) for name, path in _files(sorted(modules)).items()}, described)
    with suppress(OSError, TypeError):
        return Code(code.digest, f"{inspect.getsource(_unwrapped(function))}\n{code.text}")
    return code


def _code(texts: dict[str, str], described: list[str]) -> Code:
    listed = "".join(f"# --- {name}\n{text}\n" for name, text in texts.items())
    return Code(fingerprint(*map(_without_comments, texts.values()), described)[:12], listed)


def _read(path: Path) -> str:
    return decode_source(path.read_bytes())


def _parsed(text: str) -> ast.Module | None:
    with suppress(SyntaxError):
        return ast.parse(text)


def _without_comments(text: str) -> str:
    return ast.unparse(tree) if (tree := _parsed(text)) else text


def _unwrapped(function: Any) -> Any:
    return _unwrapped(function.func) if isinstance(function, partial) else inspect.unwrap(function)


def _modules_of(function: Any, named_module: str | None) -> list[str]:
    names = {getattr(_unwrapped(function), "__module__", None), named_module} - {None, "__main__"}
    return sorted(map(str, names))


def _files(modules: list[str]) -> dict[str, Path]:
    """By module. An import is followed within its own package, and into whatever is not installed."""
    found: dict[str, Path] = {}
    waiting = [(name, name) for name in modules]
    while waiting:
        name, importer = waiting.pop()
        path = None if name in found else _file_of(name)
        if path and _belongs(name, path, importer):
            found[name] = path
            waiting += [(each, name) for each in _imports(name, path)]
    return dict(sorted(found.items()))


def _belongs(name: str, path: Path, importer: str) -> bool:
    top = name.partition(".")[0]
    if top == _RIFFLE:
        return name.startswith(f"{strategies.__name__}.")
    return top == importer.partition(".")[0] or not _is_installed(path)


def _is_installed(path: Path) -> bool:
    return "site-packages" in path.parts or any(map(path.resolve().is_relative_to, _INSTALLED))


def _file_of(name: str) -> Path | None:
    """It imports nothing."""
    top, *rest = name.split(".")
    if (known := getattr(sys.modules.get(name), "__file__", None)) is None:
        try:
            spec = find_spec(top)
        except (ImportError, ValueError):
            return None
        inside = [Path(folder, *rest) for folder in (spec and spec.submodule_search_locations) or ()]
        options = [each for path in inside for each in (path / "__init__.py", path.with_suffix(".py"))]
        known = next(filter(Path.is_file, options), None) if rest else spec and spec.origin
    return Path(known) if known and str(known).endswith(".py") and Path(known).is_file() else None


def _imports(name: str, path: Path) -> Iterator[str]:
    package = name.split(".") if path.name == "__init__.py" else name.split(".")[:-1]
    for node in ast.walk(_parsed(_read(path)) or ast.Module([], [])):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            start = package[: len(package) + 1 - node.level] if node.level else []
            module = ".".join([*start, *filter(None, [node.module])])
            yield from (module, *(f"{module}.{each.name}" for each in node.names))


def _is_users(module: str | None) -> bool:
    if module is None or module == "__main__" or module not in sys.modules:
        return True
    return (path := _file_of(module)) is not None and not _is_installed(path) and not module.startswith(f"{_RIFFLE}.")


def _described(value: Any, seen: dict[int, Any], modules: set[str]) -> Iterator[str]:
    """The same for equal code and values in any process. It adds the user's modules that it meets to `modules`."""
    if isinstance(value, str | bytes | int | float | complex | Path | None):
        yield repr(value)
    elif isinstance(value, np.ndarray | np.generic):
        yield repr(value.tolist())
    elif isinstance(value, set | frozenset):
        yield from sorted(str(list(_described(each, dict(seen), modules))) for each in value)
    elif isinstance(value, ModuleType):
        modules.update([value.__name__] * (value.__name__ != "__main__" and _is_users(value.__name__)))
    else:
        yield str(getattr(value, "__qualname__", type(value).__qualname__))
        # Whether two equal tuples are one object is up to the compiler.
        if id(value) not in seen or isinstance(value, tuple):
            seen[id(value)] = value
            for part in _parts(value):
                yield from _described(part, seen, modules)


def _parts(value: Any) -> list[Any]:
    if isinstance(value, list | tuple):
        return list(value)
    if isinstance(value, dict):
        return list(value.items())
    if isinstance(value, CodeType):
        return [value.co_code, value.co_names, *value.co_consts]
    if isinstance(value, partial):
        return [value.func, value.args, value.keywords]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if not _is_users(getattr(value, "__module__", "builtins")):
        return []
    if hasattr(value, "__wrapped__"):
        return [value.__wrapped__]
    if isinstance(value, FunctionType):
        used = [value.__globals__[name] for name in _names(value.__code__) if name in value.__globals__]
        enclosed = inspect.getclosurevars(value).nonlocals
        return [value.__code__, value.__defaults__, value.__kwdefaults__, dict(enclosed), used]
    own = {name: each for name, each in getattr(value, "__dict__", {}).items() if name != "__firstlineno__"}
    return [own, value.__bases__ if isinstance(value, type) else type(value)]


def _names(code: CodeType) -> list[str]:
    inner = (name for each in code.co_consts if isinstance(each, CodeType) for name in _names(each))
    return [*code.co_names, *inner]
