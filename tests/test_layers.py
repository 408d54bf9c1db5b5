"""The rules that import-linter cannot see. `make lint` checks the floors themselves."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

SERVER = Path(__file__).parents[1] / "server"


def test_outside_the_store_a_database_is_only_passed_on_or_asked_for_a_transaction():
    used = {
        f"{path.relative_to(SERVER)}: db.{node.attr}"
        for path in SERVER.rglob("*.py")
        if path.parent.name != "store"
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and ast.unparse(node.value).rpartition(".")[2] in ("db", "_db")
    }
    allowed = ("db.write", "db.read", "db.close", "db.check_writable", "db.with_first_change")
    assert used and sorted(each for each in used if not each.endswith(allowed)) == []


@pytest.mark.parametrize(
    ("module", "banned"), [("cli", "torch pydantic numpy flask"), ("serving.server", "torch django")]
)
def test_the_command_and_the_web_process_stay_light(module, banned):
    code = f"import sys, riffle.server.{module}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not set(banned.split()) & set(loaded)
