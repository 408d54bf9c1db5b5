"""The kernel refuses the writes. Under root, the commands run without its right to override permissions."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from riffle.server.actions import imports
from riffle.server.operations.backup import restore

AS_A_USER = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
RUN_EACH = """
import contextlib, io, json, resource, sys
from riffle.server.cli import main
outcomes = {}
for command in sys.argv[1:]:
    sys.argv, said = ["riffle", *command.split()], io.StringIO()
    if "no-room" in command:
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, resource.RLIM_INFINITY))
    with contextlib.redirect_stdout(said), contextlib.redirect_stderr(said):
        try:
            main()
        except SystemExit as ended:
            outcomes[command] = ended.code or 0, said.getvalue()
print(json.dumps(outcomes))
"""
READING = [
    *("status", "status shop", "audit", "token list", "import list shop", "batch list shop", "suspect list shop"),
    *(f"project {what} shop" for what in ("curve", "rounds", "trainings", "events", "checkpoints", "settings")),
    "export shop labeled --out labeled.jsonl",
    "export shop model --out model",
    "deliver shop letter.txt --out letter.de.txt",
    "translate shop",
    "backup backup.zip",
    "doctor",
]
CHANGING = ["project pause shop", "token create lead", "batch export shop --out out.csv", "serve --port 0 --no-studio"]

pytestmark = pytest.mark.skipif(bool(AS_A_USER) and not shutil.which("setpriv"), reason="root can write anything")


def run(*commands):
    ended = subprocess.run(
        [*AS_A_USER, sys.executable, "-c", RUN_EACH, *commands], input="a file", capture_output=True, text=True
    )
    assert ended.returncode == 0, ended.stderr
    return json.loads(ended.stdout)


def contents(home):
    return {path: path.is_file() and path.stat().st_mtime_ns for path in home.rglob("*")}


@pytest.mark.parametrize("kind", ["closed", "in use", "format 1"])
def test_a_read_only_workspace_is_read_exported_and_backed_up_but_not_changed(office, riffle, tmp_path, kind):
    home = tmp_path / "home"
    (tmp_path / "letter.txt").write_text("not a file")
    if kind == "format 1":
        shutil.unpack_archive(Path(__file__).parents[1] / "store" / "format-1.zip", home)
    else:
        shop = office().stock().start().finish_round()
        imports.add(shop.workspace, shop.project, tmp_path / "letter.txt")
        if kind == "closed":
            shop.db.close()
    subprocess.run(["chmod", "-R", "a-w", home], check=True)
    before = contents(home)
    try:
        outcomes = run(*READING, *CHANGING)
        assert contents(home) == before
    finally:
        subprocess.run(["chmod", "-R", "u+w", home], check=True)
    assert {command: outcomes[command] for command in READING if outcomes[command][0]} == {}
    assert all(outcomes[command][0] == 1 and "is read-only" in outcomes[command][1] for command in CHANGING), outcomes
    assert "letter.txt" in outcomes["import list shop"][1] and not (tmp_path / "out.csv").exists()
    assert restore(tmp_path / "backup.zip", tmp_path / "new").db.value(
        "SELECT 1 FROM imports WHERE name = 'letter.txt'"
    )


def test_a_backup_that_cannot_be_written_blames_its_target(office, riffle, tmp_path):
    office().stock().db.close()
    (tmp_path / "locked").mkdir(mode=0o500)
    for command, (status, said) in run("backup locked/b.zip", "backup absent/b.zip", "backup no-room.zip").items():
        assert status == 1 and f"cannot be written to {command.split()[1]}" in said and "workspace" not in said
    assert not list(tmp_path.glob("*.zip"))
