"""The import rules between the four folders."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
FOLDERS = {"selection", "training", "integration", "server"}
SQL, HTTP = {"sqlite3", "sqlite_utils"}, {"httpx", "requests", "flask", "apiflask", "http", "label_studio_sdk"}
MODELS = {"torch", "transformers", "peft"}
BANNED = {"selection": SQL | HTTP | MODELS, "training": SQL | HTTP, "integration": SQL | MODELS}


def imported(path):
    """The top-level packages, and Riffle's own folders, that a file imports."""
    depth = len(path.relative_to(ROOT).parts)
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.level in (0, depth):
            yield from [node.module.partition(".")[0]] if node.module else (alias.name for alias in node.names)


def imports_of(folder):
    return {name for path in (ROOT / folder).rglob("*.py") for name in imported(path)}


@pytest.mark.parametrize("folder", BANNED)
def test_a_folder_keeps_to_its_job(folder):
    assert not imports_of(folder) & (BANNED[folder] | FOLDERS | {"riffle"})


def test_the_server_joins_the_others_and_never_imports_label_studios_server():
    assert imports_of("server") & (FOLDERS | {"riffle", "label_studio"}) == FOLDERS - {"server"}


@pytest.mark.parametrize(
    ("module", "banned"), [("cli", "torch pydantic numpy flask"), ("serving.server", "torch django")]
)
def test_the_command_and_the_web_process_stay_light(module, banned):
    code = f"import sys, riffle.server.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not set(banned.split()) & set(loaded)
